"""The tasks that come with m2000. They are found through the entry points `m2000.tasks`. `table` names them."""
