"""Running a project's code offline: in a child process, with what ``check`` refuses refused first."""
