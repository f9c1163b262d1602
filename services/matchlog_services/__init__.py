"""The services and the command line. Private: nothing here is promised to importers."""
