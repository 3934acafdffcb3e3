"""A worker's program. It is apart from `child`, which would otherwise exist twice: as itself, and as `__main__`."""

import sys

from deskhand.system.child import main

if __name__ == "__main__":
    main(threads=int(sys.argv[1]), nice=int(sys.argv[2]))
