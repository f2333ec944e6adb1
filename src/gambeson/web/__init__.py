"""The table-side page and its JSON API: a thin front that holds no rule of its own."""
