openapi: 3.1.0
info:
  title: Wind City Arena contest server
  description: Upload a bot, play challenges, fetch games and read the ladder. Later releases only add routes and fields.
paths:
  /api/entries:
    post:
      operationId: upload
      summary: Upload a bot. It counts from this moment, and is on disk before the answer is sent.
      security: [{token: []}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [entry]
              properties:
                entry:
                  type: string
                  format: binary
                  description: One source file, or an archive. The ending of the file's name tells which.
      responses:
        "202":
          description: It is in the queue.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
          links:
            follow: {operationId: entry, parameters: {id: "$response.body#/id"}}
        "400": {$ref: "#/components/responses/Problem", description: The form has no file `entry`.}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "403": {$ref: "#/components/responses/Problem", description: "Entries have closed, or the team is struck."}
        "413": {$ref: "#/components/responses/Problem", description: The upload is too large.}
        "429": {$ref: "#/components/responses/Problem", description: Too many uploads. See `Retry-After`.}
        "507": {$ref: "#/components/responses/Problem", description: The server's disk is full.}
  /api/entries/{id}:
    get:
      operationId: entry
      summary: One of the team's own uploads.
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The upload.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "404": {$ref: "#/components/responses/Problem", description: This team has no such upload.}
  /api/team:
    get:
      operationId: team
      summary: Whose token this is, its standing, and what is left of its allowances.
      security: [{token: []}]
      responses:
        "200":
          description: The team.
          content: {application/json: {schema: {$ref: "#/components/schemas/Team"}}}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
  /api/team/version:
    post:
      operationId: useVersion
      summary: Make one of the team's versions the current one again.
      security: [{token: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [version]
              properties:
                version: {type: integer, minimum: 1}
      responses:
        "200":
          description: The team, with that version.
          content: {application/json: {schema: {$ref: "#/components/schemas/Team"}}}
        "400": {$ref: "#/components/responses/Problem", description: The team has no such version.}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "403": {$ref: "#/components/responses/Problem", description: "Entries have closed, or the team is struck."}
        "429": {$ref: "#/components/responses/Problem", description: Too many changes. See `Retry-After`.}
  /api/games:
    get:
      operationId: games
      summary: The team's games in finished batches, and in the final once that is public. The newest come first.
      security: [{token: []}]
      parameters:
        - {name: lost, in: query, schema: {type: boolean}, description: Only those that it lost or forfeited.}
        - {name: rival, in: query, schema: {type: string}, description: Only those against this team or house bot.}
        - {name: version, in: query, schema: {type: integer, minimum: 1}, description: Only those of this version.}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: The games.
          content:
            application/json:
              schema:
                type: object
                required: [games, more]
                properties:
                  games: {type: array, items: {$ref: "#/components/schemas/Game"}}
                  more: {type: boolean, description: Whether a higher `offset` gives more.}
          links:
            first: {operationId: game, parameters: {id: "$response.body#/games/0/id"}}
        "400": {$ref: "#/components/responses/Problem", description: There is no such rival or version.}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
  /api/games/{id}:
    get:
      operationId: game
      summary: The log of a finished game or of one of the team's challenges, with the team's own output.
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The game.
          content:
            application/json:
              schema:
                type: object
                required: [log, output]
                properties:
                  log: {type: string, description: The text of the log's file.}
                  output:
                    type: object
                    description: By seat, for the team's own seats alone.
                    additionalProperties: {$ref: "#/components/schemas/Output"}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "404": {$ref: "#/components/responses/Problem", description: There is no such game.}
  /api/challenges:
    get:
      operationId: challenges
      summary: The team's latest challenges, the newest first.
      security: [{token: []}]
      responses:
        "200":
          description: The challenges.
          content:
            application/json:
              schema:
                type: object
                required: [challenges]
                properties:
                  challenges: {type: array, items: {$ref: "#/components/schemas/Challenge"}}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
    post:
      operationId: startChallenge
      summary: Ask for unranked games. The current version plays, unless `version` or `entry` is given.
      security: [{token: []}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [rival]
              properties:
                rival: {type: string, description: "A team, a house bot, or one of the team's own versions, as in `v2`."}
                games: {type: integer, minimum: 1, maximum: 100, description: "By default 10, rounded up to whole deals."}
                version: {type: integer, minimum: 1}
                entry: {type: string, format: binary, description: "A trial entry, which does not become current."}
      responses:
        "202":
          description: It is in the queue.
          content: {application/json: {schema: {$ref: "#/components/schemas/Challenge"}}}
          links:
            follow: {operationId: challenge, parameters: {id: "$response.body#/id"}}
        "400": {$ref: "#/components/responses/Problem", description: There is no such rival or version.}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "403": {$ref: "#/components/responses/Problem", description: "Challenges are turned off, or the team is struck."}
        "413": {$ref: "#/components/responses/Problem", description: The trial entry is too large.}
        "429": {$ref: "#/components/responses/Problem", description: The allowance is used up. See `Retry-After`.}
        "507": {$ref: "#/components/responses/Problem", description: The server has no room for it.}
  /api/challenges/{id}:
    get:
      operationId: challenge
      summary: One of the team's own challenges, as far as it has been played.
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The challenge.
          content: {application/json: {schema: {$ref: "#/components/schemas/Challenge"}}}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "404": {$ref: "#/components/responses/Problem", description: This team has no such challenge.}
  /api/challenges/{id}/stop:
    post:
      operationId: stopChallenge
      summary: Play no more of its games. Those that are left do not count for the allowance.
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: "The challenge, which has ended."
          content: {application/json: {schema: {$ref: "#/components/schemas/Challenge"}}}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "404": {$ref: "#/components/responses/Problem", description: This team has no such challenge.}
  /api/challenges/{id}/enter:
    post:
      operationId: enterTrial
      summary: Upload the challenge's trial entry. It becomes the current version if it passes the check.
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "202":
          description: It is in the queue of uploads.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
        "400": {$ref: "#/components/responses/Problem", description: The challenge has no trial entry.}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
        "403": {$ref: "#/components/responses/Problem", description: "Entries have closed, or the team is struck."}
        "404": {$ref: "#/components/responses/Problem", description: This team has no such challenge.}
        "429": {$ref: "#/components/responses/Problem", description: Too many uploads. See `Retry-After`.}
        "507": {$ref: "#/components/responses/Problem", description: The server's disk is full.}
  /api/leaderboard:
    get:
      operationId: leaderboard
      summary: The ladder, as in the season's leaderboard.json.
      responses:
        "200":
          description: The standings, best first.
          content:
            application/json:
              schema:
                type: object
                required: [standings]
                properties:
                  standings: {type: array, items: {$ref: "#/components/schemas/Standing"}}
  /api/news:
    get:
      operationId: news
      summary: The front page's news, up to 1,000 items.
      responses:
        "200":
          description: The items, the latest first.
          content:
            application/json:
              schema:
                type: object
                required: [news]
                properties:
                  news:
                    type: array
                    items:
                      type: object
                      required: [time, kind, text]
                      properties:
                        time: {type: string, format: date-time}
                        kind: {type: string, description: "Such as announcement, entry, version, lead, strike or result."}
                        text: {type: string, description: Plain text.}
  /api/openapi.json:
    get:
      operationId: description
      summary: This description.
      responses:
        "200":
          description: An OpenAPI document.
          content: {application/json: {schema: {type: object, required: [openapi, paths]}}}
  /healthz:
    get:
      operationId: health
      summary: Whether the server can read its database and its season.
      responses:
        "200":
          description: It can. `status` is `degraded` while the disk is full, or games or checks keep failing.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {enum: [ok, degraded]}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Problem:
      description: A refusal.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string, description: "The cause and the cure, for a person."}
  schemas:
    Entry:
      type: object
      required: [id, status, report, sha256, received, place, version, current]
      properties:
        id: {type: string}
        status: {enum: [queued, accepted, refused]}
        report: {type: string, description: "The check's report or the compiler's message; empty while queued."}
        sha256: {type: [string, "null"], description: "The version's hash; null while queued, or if no bot was found."}
        received: {type: string, format: date-time}
        place: {type: [integer, "null"], description: "While queued: how many uploads are ahead; 0 once its check runs."}
        version: {type: [integer, "null"], description: The team's version that it is. Null unless it is accepted.}
        current: {type: boolean, description: Whether that is the team's current version now.}
    Team:
      type: object
      required:
        [team, max_upload_bytes, version, rank, rating, games, uploads_left, upload_refusal, challenge_games_left, versions]
      properties:
        team: {type: string}
        max_upload_bytes: {type: integer}
        version: {type: [integer, "null"], description: The current one. Null if the team has none.}
        rank: {type: [integer, "null"], description: On the ladder. Null until the current version has played.}
        rating: {type: [integer, "null"]}
        games: {type: integer, description: Those of the current version.}
        uploads_left: {type: [integer, "null"], description: How many the team may make now. Null for any number.}
        upload_refusal: {type: [string, "null"], description: "Why it may not upload now, if it may not."}
        challenge_games_left: {type: integer}
        versions:
          type: array
          items:
            type: object
            required: [version, sha256, entered, current, provisional, games, rating, rating_low, rating_high]
    Game:
      type: object
      description: The arrays go by seat.
      required: [id, seat, bots, scores, places, faults, points]
      properties:
        id: {type: string}
        seat: {type: integer, description: The team's own.}
        bots: {type: array, items: {type: string}}
        versions: {type: array, items: {type: integer}, description: Not for a game of a challenge.}
        scores: {type: array, items: {type: integer}}
        places: {type: array, items: {type: integer}}
        faults: {type: array, items: {type: [string, "null"]}}
        points: {type: number, description: "The team's, from 0 to 1."}
    Output:
      type: object
      required: [printed, fault, notes]
      properties:
        printed: {type: string}
        fault: {type: string, description: "Why it forfeited, with any traceback. Empty if it did not."}
        notes: {type: array, items: {type: object, required: [turn, decision, text, cells]}}
    Challenge:
      type: object
      required:
        [id, status, place, received, version, trial, rival, rival_version, games_asked, games, points, interval, results, problem]
      properties:
        id: {type: string}
        status:
          enum: [queued, playing, finished, stopped, refused, failed]
          description: "`refused` is for a trial entry that cannot start, and `failed` for the server's own trouble."
        place: {type: [integer, "null"], description: "How many challenges play before its next game; null once it has ended."}
        received: {type: string, format: date-time}
        version: {type: [integer, "null"], description: The team's version. Null for a trial entry.}
        trial: {type: [string, "null"], description: The trial entry's file name.}
        rival: {type: string}
        rival_version: {type: integer}
        games_asked: {type: integer}
        games: {type: integer, description: How many have been played.}
        points: {type: [number, "null"], description: "The team's share, from 0 to 1. Null before the first game."}
        interval: {type: [array, "null"], items: {type: number}, description: The two ends of the share's 95% interval.}
        results: {type: array, items: {$ref: "#/components/schemas/Game"}}
        problem:
          type: [object, "null"]
          description: "Why it ended early, or else the team's first forfeit."
          required: [text, file, line, game]
          properties:
            text: {type: string}
            file: {type: [string, "null"]}
            line: {type: [integer, "null"]}
            game: {type: [integer, "null"], description: The number of the game that was forfeited.}
    Standing:
      type: object
      required: [bot, version, sha256, rank, provisional, games, rating, rating_low, rating_high]
      properties:
        bot: {type: string, description: "The team, or a house bot."}
        version: {type: integer}
        sha256: {type: [string, "null"]}
        rank:
          type: [integer, "null"]
          description: Null for a house bot, and for a version that has not played.
        provisional: {type: boolean}
        games: {type: integer}
        rating: {type: number}
        rating_low: {type: number}
        rating_high: {type: number}
