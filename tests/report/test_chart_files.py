"""Tests of gambeson.report.chart_files."""


def test_charts_are_written_offline_with_names_as_text(cli, write, tmp_path):
    write("a.toml", 'name = "</title><script>x</script>"')
    for name, start in (("c.svg", b"<svg"), ("c.png", b"\x89PNG"), ("c.html", b"<!doctype")):
        cli(f"odds a.toml viking --plot {name}")
        content = (tmp_path / name).read_bytes()
        assert content.startswith(start) and b"<script" not in content
    assert "must end in" in cli.refusal("odds knight viking --plot c.pdf")
