temperature: 0.1 # the higher, the more alike the chances
final_temperature: null # the temperature at the end of the budget; null: it stays
