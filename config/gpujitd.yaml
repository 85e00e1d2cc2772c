# The settings of gpujitd. Any of them may be left out, and each comment ends with the default.
# Check this file with `gpujitd --check-config`, and apply it with `gpuctl reload`.
#
# Sizes take B, KiB, MiB, GiB or TiB. K, M, G and T mean the same; kB, MB, GB and TB are decimal.
# Times take us, ms, s, min, h or d.

# Where clients connect. gpuctl uses this path with ".control" added. Under systemd the socket
# units decide instead. A change needs a restart. Default: /run/gpujit/gpujit.sock
socket: /run/gpujit/gpujit.sock

# Who may connect, besides root and the daemon's own user. Those who are connected stay so.
access:
  # Whether every user of this host may. Default: no
  everyone: no
  # Users, by name or number, such as [alice, 1007]. Default: []
  users: []
  # Groups, by name or number. A process is admitted if it has any of them. Default: []
  groups: [gpujit]

# The devices to serve, such as [hsa:1, cpu]. A driver's name stands for all of its devices. The
# first that works goes to clients that name none. A change needs a restart. Default: all
devices: all

# Compiled kernels on disk. They outlive restarts, and each user's are kept apart.
cache:
  # Where they are, or none. A change needs a restart. Default: none
  folder: /var/cache/gpujit
  # Past this size, those that were least recently used are removed. Default: 1 GiB
  size: 1 GiB

compiler:
  # Caps each register file, for clients that set no cap of their own. Default: unlimited
  max_registers: unlimited
  # Whether to verify the compiler's work after every pass, which is slow. Default: no
  check: no

log:
  # error, warning, info (also each client's coming and going) or debug (also each request of
  # gpuctl's). Default: info
  level: info

# A client is one connection, usually one JVM. It keeps the limits that it connected under.
limits:
  # Clients at once. Each has a process. Default: 256
  clients: 256
  # Clients of any one user at once. Default: unlimited
  clients_per_user: unlimited
  # The shared memory that holds a client's arrays and objects, which also bounds their copies on
  # a GPU. Its unread deopt records may take as much again. Default: unlimited
  memory_per_client: unlimited
  # One request. The largest are those that carry a class file. Default: 32 MiB
  message_size: 32 MiB
  # One compilation. Default: 1 min
  compile_time: 1 min
  # One run of a kernel, with any wait for the device. Default: unlimited
  kernel_time: unlimited
  # How long SIGTERM and `gpuctl drain` let calls go on before they cancel them. Default: 30 s
  drain_time: 30 s
