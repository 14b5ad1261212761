"""The simulation with a cashier, the SQL that keeps its books, and a wallet outside."""
