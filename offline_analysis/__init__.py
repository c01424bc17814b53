"""From the files that describe a level to an analysed map, and pictures of one."""
