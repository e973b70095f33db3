"""The pace of a run: slices, saves, reports and workers."""

# Nanoseconds of work in one `advance`: long enough to hide Python's share, and short enough for
# Ctrl-C to answer at once.
SLICE = 25_000_000

# Nanoseconds of work in a search's first slice. Most searches end within it, and need no thread.
FIRST_SLICE = SLICE // 16

# Nanoseconds of work in one slice on a cluster, where each slice costs a round trip.
CLUSTER_SLICE = 20 * SLICE

# Units under way for each thread. With one of them waiting, no thread has to wait.
UNITS_PER_THREAD = 2

# Seconds for which the main thread waits for its workers, before it looks for Ctrl-C again.
WAIT_SECONDS = 0.05

# Seconds between two saves: the most work that a kill can lose. A shorter run is never stored.
SAVE_SECONDS = 4.0

# Seconds between two reports of progress. docs/python.md promises five a second.
REPORT_SECONDS = 0.2

# The seconds, and the finished slices or rows, that a pace must rest on before it gives the time
# left. Less than that mostly measures the filling of caches.
PACE_LEAST_SECONDS = 1.0
PACE_LEAST_STEPS = 8

# The share of the usable memory that tables take by default. The rest is for everything else.
DEFAULT_MEMORY_SHARE = 0.5

# Bytes that count as usable even where a limit on the address space has nearly been reached.
LEAST_USABLE_BYTES = 1 << 24

# Gathered arrays are merged once they hold so many times the bytes of the last merge, and so many
# bytes more. The factor keeps the total cost of merging linear; the margin spares small searches.
MERGE_GROWTH = 3
MERGE_MARGIN_BYTES = 1 << 25

# The margin is at most this part of the memory allowed, as a merge takes several times its input.
MERGE_MARGIN_SHARE = 1 / 16

# Seconds to wait for a scheduler's first answer, and for its last.
CONNECT_SECONDS = 10
DISCONNECT_SECONDS = 0.2

# Seconds between two questions to the scheduler about its workers.
WORKER_POLL_SECONDS = 2.0

# How often a cluster may give one unit up before the run ends. By default dask gives a unit up
# when four workers have died with it, which jobs that end together can cause by chance.
MOST_LOSSES_OF_A_UNIT = 3

# Seconds between two tries for a lock that another process holds.
LOCK_POLL_SECONDS = 0.02

# Seconds to wait for the lock of a run's folder, since `packer status` holds it for an instant.
STORE_LOCK_SECONDS = 0.1

# Bytes of an output file that are read at a time for its checksum: few calls, and little memory.
CHECKSUM_BLOCK_BYTES = 1 << 24

# Bytes from which a block of output is sent to the disk at once. Smaller ones are not worth a call.
EARLY_WRITE_BYTES = 1 << 16

# The timed-out rows of a batch whose searches are kept, and the bytes that those may take together.
# They stay in memory and every save goes through them, so further rows start from their beginning.
MOST_KEPT_SEARCHES = 100
KEPT_SEARCHES_BYTES = 1 << 26

# Seconds for which Ctrl-C waits for the command to save its run, before the process just ends.
GRACE_SECONDS = 0.35

# Seconds between two looks for a signal, on the thread that waits for the command.
SIGNAL_POLL_SECONDS = 0.02

# New objects between two runs of the garbage collector. Importing Numba makes many, but no garbage.
OBJECTS_PER_COLLECTION = 100_000

# Seconds without other output after which a terminal gets a progress bar.
BAR_DELAY_SECONDS = 1.0

# Seconds before the first line of progress in a log file, and between the later ones.
FIRST_LOG_LINE_SECONDS = 10.0
LOG_LINE_SECONDS = 60.0

# Work that is not worth weighing against another method's: the weighing would cost as much.
QUICK = 6 * SLICE

# Work from which a count is said to be out of reach: a month.
HOPELESS = 30 * 86_400e9

# Solutions in one step's output: enough to hide Python's share, and a few megabytes at most.
BATCH = 1 << 14
