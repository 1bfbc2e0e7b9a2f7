from shopwalker.cli import main

raise SystemExit(main())
