from parsimony_ts._cli import main

main()
