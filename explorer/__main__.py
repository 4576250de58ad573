"""`python -m explorer` is the `ml-explorer` command."""

from explorer.cli import main

raise SystemExit(main())
