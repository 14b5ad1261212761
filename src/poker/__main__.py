from poker.cli import main

main()
