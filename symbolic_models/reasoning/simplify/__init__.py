"""The shortest formula that equals a given one."""
