"""The `jev-hooks` command: one file a subcommand, each with `configure(parser)` and `run(args, layers)`."""
