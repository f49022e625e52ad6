"""`graphify check`: what is wrong or doubtful in a whole graph, its score, and the gates that a user sets."""
