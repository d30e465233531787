command: [node, bot.js]
