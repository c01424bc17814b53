"""Turns a route into movement commands, for a server that obeys late and reports little.

The server runs a bot straight to one point, then to a second, and stops it dead. It neither
jumps nor reports arriving. We see the bot only at each `UPD` or batch (a *fix*), and what we send
takes effect a tick or more later. So the follower keeps to three rules:

1. The server always has the next two points, so the bot neither halts nor cuts a corner.
2. The last point that the server has is safe to stop on. Before a gap it is the take-off
   point, and the far side is sent only with the jump. A late command then costs time, not a fall.
3. Decisions are made for where the bot will be when they take effect.

`latency` measures the delays, `follower` tracks the route, `hopping` and `riding` handle jumps and
lifts, `passing` handles other bodies, and `floor_probe` asks the server for a link's floor when
the planner does not know it.
"""
