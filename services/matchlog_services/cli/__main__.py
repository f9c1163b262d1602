import sys

from matchlog_services.cli import main

sys.exit(main())
