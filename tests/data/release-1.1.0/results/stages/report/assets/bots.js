windcityBots([["greedy","bots/1-greedy.html"],["whim","bots/5-whim.html"],["dice","bots/6-dice.html"],["random","bots/2-random.html"],["reader","bots/4-reader.html"],["picky","bots/3-picky.html"]]);
