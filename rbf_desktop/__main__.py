from rbf_desktop.cli import main

raise SystemExit(main())
