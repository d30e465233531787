command: [node, gust.js]
summary: Takes the plan that pays best this turn. Written in JavaScript.
