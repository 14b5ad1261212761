"""The formats that a table's record can be downloaded in."""
