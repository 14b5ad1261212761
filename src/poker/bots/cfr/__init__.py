"""Monte Carlo counterfactual regret minimisation, and the abstract game that it solves."""
