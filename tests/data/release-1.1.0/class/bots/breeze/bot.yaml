command: [node, breeze.js, "5"]
