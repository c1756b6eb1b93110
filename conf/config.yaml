defaults:
  - _self_
  - game: null
  - encoder: null
  - reward: null
  - learner: null
  - exploration: null
  - opponent: null
  - search: null
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

# The defaults. A plugin's suggestion replaces them, and so does whatever you say.
game: nim
encoder: exact
reward: outcome
learner: qtable
exploration: epsilon_greedy
opponent: self
search: none
gamma: 0.99 # the discount, from 0 to 1
steps: 200000 # the budget in the learner's moves
episodes: null # the budget in episodes; with both, the first one reached ends the run
overtime: 0 # if the goal is not reached after `steps`, go on until it is, up to this many steps in all
decay_steps: null # the steps over which schedules run; null: the budget
decay_episodes: null # the episodes over which schedules run; null: the budget
restarts: 0 # the share of training episodes that start from a position seen earlier
openings: 0 # each training episode begins with from 0 to this many random moves
seed: 0 # the first seed
seeds: 1 # how many consecutive seeds to run, up to 100,000
out: null # the folder for the results; null: a new one under outputs/
workers: null # how many seeds train at once; null: one for each core
compile: auto # auto compiles when that saves time; true always; false never, as for a debugger
grade_episodes: 40000 # how many episodes a sampled grade plays
grade_steps: 60000 # it stops sooner after this many moves, once it has 30 episodes; null: it does not
grade_on: {} # settings of the game that differ in grading, as in grade_on.track=oval
rival: minimax # whom the agent also plays when it is graded: a baseline or a run's folder, as in minimax:depth=2
evaluate_every: null # steps between the points of the curve; null: five to ten a decade; 0: none
evaluate_episodes: null # episodes between the points of the curve, in place of that
log_episodes: 0 # write the first N training episodes to episodes.csv
log_block: 1 # each row there is the mean of so many episodes
save_every: 30 # seconds between the saves of a long run
memory_limit: null # gigabytes that the whole process may take; null: what the machine has free
question: null # printed above a sweep's table
answer: null # printed below it, with gaps such as {return of sarsa} that the results fill
show: [] # the metrics in a sweep's table, which is ranked by the first; []: the game's own
encoder=patterns:
  learner: value_net
board=large: # the game offers its board and is too large to list, and you name no learner, encoder or reward
  learner: value_net
players=2:
  gamma: 0.9
players=2 opponent=self:
  exploration: least_tried

hydra:
  job:
    name: rlkit
    chdir: false
  run:
    dir: "" # rlkit makes a folder of its own
  sweep:
    dir: ""
  output_subdir: null
