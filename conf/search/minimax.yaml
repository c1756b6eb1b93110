depth: 4 # moves to look ahead, before the agent's values take over
