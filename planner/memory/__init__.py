"""Step 2: update what the bot and its team remember, and describe the present as a `Scene`."""
