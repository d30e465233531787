openapi: 3.1.0
info:
  title: Wind City Arena contest server
  description: Upload a bot, follow its check, and read the ladder. Later releases only add routes and fields.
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
      summary: Whose token this is, and how much it may upload.
      security: [{token: []}]
      responses:
        "200":
          description: The team.
          content:
            application/json:
              schema:
                type: object
                required: [team, max_upload_bytes]
                properties:
                  team: {type: string}
                  max_upload_bytes: {type: integer}
        "401": {$ref: "#/components/responses/Problem", description: The token is missing or wrong.}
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
