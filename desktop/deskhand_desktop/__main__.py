import sys

from deskhand_desktop.cli.main import main

sys.exit(main())
