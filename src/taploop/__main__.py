from taploop.cli import main

main()
