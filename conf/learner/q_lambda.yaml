trace_decay: 0.8 # λ: the share of an error that reaches one move further back
