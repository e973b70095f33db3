"""Running any search in units: on threads or a cluster, with its state stored. Knows nothing of any one search."""
