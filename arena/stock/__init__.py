"""The game's own bots, which its `Bot` class plays on the server. The arena calls them stock bots.

They read the game's true state, as the real ones do, and never ask the tactical planner. Each
tick, `bot.py` runs the parts in this order:

    awareness   looks round, and keeps the bot's enemy      squad     shares and ranks enemies
    evasion     dodges what the bot was warned of
    decisions   chooses what to do, when the last is done   orders    roles in team and flag games
                                                            tactics   how to fight
                                                            items     which pickup is best
    actions     does it, a tick at a time                   legs      runs, by way of `paths`
    gun         fires in bursts                             armory    rates weapons

`skill.py` holds what skill sets. docs/stock-bots.md describes the rules, and what is left out.
In formulas, S is the bot's skill and r is a fresh random number from 0 to 1.
"""
