"""A worker's program. It is apart from `child`, which would else exist twice: as itself, and as `__main__`."""

import sys

from deskhand.system.child import main

if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
