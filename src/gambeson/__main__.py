from gambeson.cli import main

main()
