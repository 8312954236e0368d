import sys

from gemviz.cli import main

sys.exit(main())
