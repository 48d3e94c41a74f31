openapi: 3.1.0
info:
  title: Spotwatch
  version: "1"
  summary: A community map of dangerous places.
  description: |
    Anyone may report a dangerous place, confirm or deny one, search, and check a route, with no account.

    Bodies are JSON whatever their `Content-Type`. Times are RFC 3339 in UTC, distances are metres, and lengths count
    characters. An error is `{"error": "…"}`, or an RFC 9457 problem for a client that accepts
    `application/problem+json`. Messages follow `Accept-Language`, and fall back on English; codes and field names never change.

    Each operation's `x-rate-limits` names the policies that it spends. Its replies carry the `RateLimit-*` headers of the
    policy that is closest to refusing. After a 429, wait for `Retry-After`: trying sooner lengthens the wait.

    A list, export or stream backlog of over 1,000 spots also spends `download` and `download-net`, or `nearby` for a list
    of a small area: one for each further thousand. A 304 spends none of these.
  license:
    name: MIT
    identifier: MIT
servers:
  - {url: /, description: The server that this document came from.}
security: [] # Operations are public unless they say otherwise.
tags:
  - {name: Spots, description: "Read, report, vote and flag."}
  - {name: Sync, description: Keep a copy of the map current.}
  - {name: Search and routes, description: Find places and check journeys.}
  - {name: Tiles and exports, description: The map in other formats.}
  - {name: Server, description: What this server covers and how it is doing.}
  - {name: Accounts, description: Moderators' sign-in.}
  - {name: Alerts, description: Webhooks and pushes.}
  - {name: Moderation, description: "Queues, actions and the log. A request without a session spends the `read` budget."}
  - {name: Team and settings, description: For admins only.}

paths:
  /api/spots:
    get:
      operationId: listSpots
      tags: [Spots]
      summary: List public spots
      description: |
        Highest severity first, then newest id; with `near`, nearest first. Without `limit` the reply holds every match.
        Here alone, an unknown `category` or `since` is ignored rather than refused.
      x-rate-limits: &read [read, read-net]
      parameters:
        - {name: category, in: query, description: One of the categories., schema: {type: string}}
        - {name: since, in: query, description: Only spots reported in this many past days. An imported spot goes by its incident date., schema: {type: string}}
        - $ref: "#/components/parameters/Status"
        - $ref: "#/components/parameters/TimeOfDay"
        - $ref: "#/components/parameters/When"
        - $ref: "#/components/parameters/Verified"
        - $ref: "#/components/parameters/Trusted"
        - $ref: "#/components/parameters/Active"
        - $ref: "#/components/parameters/IncidentFrom"
        - $ref: "#/components/parameters/IncidentTo"
        - $ref: "#/components/parameters/DateFrom"
        - $ref: "#/components/parameters/DateTo"
        - $ref: "#/components/parameters/Box"
        - $ref: "#/components/parameters/Near"
        - $ref: "#/components/parameters/Radius"
        - {name: limit, in: query, description: Spots a page., schema: {type: integer, minimum: 1, maximum: 1000}}
        - {name: cursor, in: query, description: The last page's `next_cursor`., schema: {type: string}}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The spots.
          headers: &limitHeaders
            RateLimit-Limit: {$ref: "#/components/headers/RateLimit-Limit"}
            RateLimit-Remaining: {$ref: "#/components/headers/RateLimit-Remaining"}
            RateLimit-Reset: {$ref: "#/components/headers/RateLimit-Reset"}
            RateLimit-Policy: {$ref: "#/components/headers/RateLimit-Policy"}
          content:
            application/json:
              schema:
                type: object
                required: [spots]
                properties:
                  spots: {type: array, items: {$ref: "#/components/schemas/Spot"}}
                  next_cursor: {type: [string, "null"], description: Present with `limit` or `cursor`; null on the last page.}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: reportSpot
      tags: [Spots]
      summary: Report a dangerous place
      description: |
        The report is its author's first vote. Phone numbers and e-mail addresses in its text become `[removed]`.
      x-rate-limits: [report, report-day, report-net, report-net-day]
      parameters:
        - $ref: "#/components/parameters/DeviceId"
        - name: Idempotency-Key
          in: header
          description: |
            A random value such as a UUID, new for each report. For 30 days, sending the same report with it again returns
            the same spot and token, and spends the `read` budget instead. A key that could be guessed counts only for the
            device that sent it or, without `X-Device-Id`, the address and `User-Agent`.
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReport"}
            example: {title: Phone snatching at the junction, lat: 0.3476, lng: 32.5825, category: robbery, severity: 3, time_of_day: night}
      responses:
        "201":
          description: The report is stored.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [spot, pending, similar, withdraw_token]
                properties:
                  spot: {$ref: "#/components/schemas/Spot"}
                  pending: {type: boolean, description: True while the report is not public.}
                  similar:
                    type: array
                    description: Up to 10 other public spots of this category within 100 m, nearest first.
                    items: {$ref: "#/components/schemas/Summary"}
                  withdraw_token: {type: string, description: Lets its holder follow and withdraw the report. Keep it private.}
                  message: {type: string, description: "Why the report waits, when the form's timing is the cause, or why the token is empty. Show it."}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/Gone"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/KeyReused"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/spots/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    get:
      operationId: getSpot
      tags: [Spots]
      summary: Read one spot
      description: With its withdrawal token, the spot is returned in any state, with the members that only its author sees.
      x-rate-limits: *read
      security: [{}, {withdrawToken: []}]
      responses:
        "200": {$ref: "#/components/responses/OneSpot"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: withdrawSpot
      tags: [Spots]
      summary: Withdraw your report
      x-rate-limits: &flag [flag, flag-net]
      security: [{withdrawToken: []}]
      responses:
        "202":
          description: Another network confirmed the spot, or a moderator verified it or merged another into it, so it stays until moderators decide.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [message]
                properties:
                  message: {type: string}
        "204": {description: The report is erased., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/spots/{id}/vote:
    post:
      operationId: vote
      tags: [Spots]
      summary: Confirm or deny a spot
      description: |
        Each visitor has one vote on a spot. The opposite value changes it, and the same value gets 409, but a
        confirmation may be repeated after a tenth of the half-life, or 30 days if that is sooner. At most two
        confirmations and two denials from one network reach the totals.
      x-rate-limits: [vote, vote-net]
      parameters:
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/DeviceId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [value]
              properties:
                value: {$ref: "#/components/schemas/Vote"}
            example: {value: 1}
      responses:
        "200":
          description: The vote is stored.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [spot, counted]
                properties:
                  spot: {$ref: "#/components/schemas/Spot"}
                  counted: {type: boolean, description: "False if two others on the voter's network have said the same, so that no total moved."}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/spots/{id}/flag:
    post:
      operationId: flag
      tags: [Spots]
      summary: Ask moderators to look at a spot
      description: Flags from enough networks hide a spot or withhold its text, unless a moderator has verified it. A second flag gets 409 while the first is open.
      x-rate-limits: *flag
      parameters:
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/DeviceId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {$ref: "#/components/schemas/FlagReason"}
                note: {$ref: "#/components/schemas/Note"}
            example: {reason: resolved, note: There are street lights now.}
      responses:
        "200":
          description: The flag is stored.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result: {type: string, enum: [flagged, hidden]}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/watches:
    post:
      operationId: addWatch
      tags: [Alerts]
      summary: Watch some areas
      description: |
        The browser is pushed each new danger in the areas, in the language of `Accept-Language`. Only cells of about 1 km are
        stored. A new watch takes the place of any with the same subscription, so a retry is safe. The body may have 1 MiB.
        While push is off, the reply is 503.
      x-rate-limits: &watch [watch, watch-net]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewWatch"}
            example: {subscription: {endpoint: "https://fcm.googleapis.com/fcm/send/abc", keys: {p256dh: "BFL2m027_X0YG8XQicK9UFeyPtYpeLDzn1WZTY3OEnJeIMU5c6KLDnLxQOhppnn9wmV0XP9yCPSdFWWHlF7RpyA", auth: "tCi56it_2I105KgQa32Dyg"}}, areas: [{lat: 0.3476, lng: 32.5825, radius_m: 1000}], min_severity: 3}
      responses:
        "201":
          description: The watch is stored.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [watch, token]
                properties:
                  watch: {$ref: "#/components/schemas/Watch"}
                  token: {type: string, description: Changes or deletes the watch. Keep it private.}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/watches/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    get:
      operationId: visitWatch
      tags: [Alerts]
      summary: Keep a watch alive
      description: A watch ends after 180 days with no visit and no change.
      x-rate-limits: *read
      security: [{watchToken: []}]
      responses:
        "200":
          description: The watch.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [watch]
                properties:
                  watch: {$ref: "#/components/schemas/Watch"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: changeWatch
      tags: [Alerts]
      summary: Replace a watch
      x-rate-limits: *watch
      security: [{watchToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewWatch"}
            example: {subscription: {endpoint: "https://fcm.googleapis.com/fcm/send/abc", keys: {p256dh: "BFL2m027_X0YG8XQicK9UFeyPtYpeLDzn1WZTY3OEnJeIMU5c6KLDnLxQOhppnn9wmV0XP9yCPSdFWWHlF7RpyA", auth: "tCi56it_2I105KgQa32Dyg"}}, areas: [{lat: 0.3476, lng: 32.5825, radius_m: 1000}], min_severity: 3}
      responses:
        "200":
          description: The watch.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [watch]
                properties:
                  watch: {$ref: "#/components/schemas/Watch"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: removeWatch
      tags: [Alerts]
      summary: Delete a watch
      x-rate-limits: *read
      security: [{watchToken: []}]
      responses:
        "204": {description: It is deleted., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/me:
    get:
      operationId: getMe
      tags: [Spots]
      summary: Your votes
      x-rate-limits: *read
      parameters:
        - $ref: "#/components/parameters/DeviceId"
      responses:
        "200":
          description: Your votes on public spots, and whether new reports wait for a moderator.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [votes, requireApproval]
                properties:
                  votes: {type: object, description: By spot id., additionalProperties: {$ref: "#/components/schemas/Vote"}}
                  requireApproval: {type: boolean}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/stats:
    get:
      operationId: getStats
      tags: [Spots]
      summary: Totals of the spots that pass the filters
      x-rate-limits: *read
      parameters: &filterParameters
        - $ref: "#/components/parameters/Category"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Status"
        - $ref: "#/components/parameters/TimeOfDay"
        - $ref: "#/components/parameters/When"
        - $ref: "#/components/parameters/Verified"
        - $ref: "#/components/parameters/Trusted"
        - $ref: "#/components/parameters/Active"
        - $ref: "#/components/parameters/IncidentFrom"
        - $ref: "#/components/parameters/IncidentTo"
        - $ref: "#/components/parameters/DateFrom"
        - $ref: "#/components/parameters/DateTo"
        - $ref: "#/components/parameters/Box"
        - $ref: "#/components/parameters/Near"
        - $ref: "#/components/parameters/Radius"
      responses:
        "200":
          description: The two lists leave out disputed spots, and are largest first.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [totals, byCategory, byArea]
                properties:
                  totals:
                    type: object
                    required: [total, confirmed, unverified, this_week]
                    properties:
                      total: {type: integer}
                      confirmed: {type: integer, description: Confirmed by votes or verified by a moderator.}
                      unverified: {type: integer}
                      this_week: {type: integer, description: Reported in the last 7 days; imported spots do not count.}
                  byCategory:
                    type: array
                    items:
                      type: object
                      required: [category, count]
                      properties:
                        category: {$ref: "#/components/schemas/Category"}
                        count: {type: integer}
                  byArea:
                    type: array
                    maxItems: 8
                    items:
                      type: object
                      required: [area, count, max_severity]
                      properties:
                        area: {type: string}
                        count: {type: integer}
                        max_severity: {$ref: "#/components/schemas/Severity"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/hotspots:
    get:
      operationId: getHotspots
      tags: [Spots]
      summary: The heaviest circles of 150 m
      description: |
        A spot counts in at most one. Only active spots count, at their weight now, unless one of the four date filters is
        given: age is then ignored.
      x-rate-limits: [hotspots, hotspots-net]
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
        - $ref: "#/components/parameters/Category"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Status"
        - $ref: "#/components/parameters/TimeOfDay"
        - $ref: "#/components/parameters/When"
        - $ref: "#/components/parameters/Verified"
        - $ref: "#/components/parameters/Trusted"
        - $ref: "#/components/parameters/Active"
        - $ref: "#/components/parameters/IncidentFrom"
        - $ref: "#/components/parameters/IncidentTo"
        - $ref: "#/components/parameters/DateFrom"
        - $ref: "#/components/parameters/DateTo"
        - $ref: "#/components/parameters/Box"
        - $ref: "#/components/parameters/Near"
        - $ref: "#/components/parameters/Radius"
      responses:
        "200":
          description: Heaviest first.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [hotspots]
                properties:
                  hotspots:
                    type: array
                    items:
                      type: object
                      required: [lat, lng, name, area, count, weight, max_severity, categories, trend]
                      properties:
                        lat: {type: number}
                        lng: {type: number}
                        name: {type: string, description: "The built-in road there, else its area, else its spots' commonest title."}
                        area: {type: string, description: "From the built-in roads, else its spots' commonest. It may be empty."}
                        count: {type: integer}
                        weight: {type: number, description: The sum of its spots' weights.}
                        max_severity: {$ref: "#/components/schemas/Severity"}
                        categories: {type: array, description: Commonest first., items: {$ref: "#/components/schemas/Category"}}
                        trend: {type: string, enum: [rising, falling, steady], description: The later half of the period against the earlier.}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/trends:
    get:
      operationId: getTrends
      tags: [Spots]
      summary: Counts by year, month, week or weekday
      description: Spots go by their incident date, or else the day of their report. Faded spots count.
      x-rate-limits: [trends, trends-net]
      parameters:
        - {name: by, in: query, schema: {type: string, enum: [year, month, week, weekday], default: month}}
        - $ref: "#/components/parameters/Category"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Status"
        - $ref: "#/components/parameters/TimeOfDay"
        - $ref: "#/components/parameters/When"
        - $ref: "#/components/parameters/Verified"
        - $ref: "#/components/parameters/Trusted"
        - $ref: "#/components/parameters/Active"
        - $ref: "#/components/parameters/IncidentFrom"
        - $ref: "#/components/parameters/IncidentTo"
        - $ref: "#/components/parameters/DateFrom"
        - $ref: "#/components/parameters/DateTo"
        - $ref: "#/components/parameters/Box"
        - $ref: "#/components/parameters/Near"
        - $ref: "#/components/parameters/Radius"
      responses:
        "200":
          description: Every period from the first that has a spot to the last; by weekday, all seven from Monday.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  series:
                    type: array
                    items:
                      type: object
                      required: [period, count, by_category]
                      properties:
                        period: {type: string, description: "As `2015`, `2015-03`, `2015-W09` (ISO 8601) or `monday`."}
                        count: {type: integer}
                        by_category: {type: object, description: Counts by category id. Zeros are left out., additionalProperties: {type: integer}}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/changes:
    get:
      operationId: getChanges
      tags: [Sync]
      summary: What changed since your last visit
      description: |
        Start without a cursor, apply each page, and ask again while `more` is true. You then hold exactly the public map.
        A cursor works on any replica for 90 days. After that, after a restore, or if a snapshot or failover has lost changes that it had seen, it gets 410: drop your copy and start again.
      x-rate-limits: *read
      parameters:
        - {name: cursor, in: query, description: The last page's `cursor`., schema: {type: string}}
      responses:
        "200":
          description: Up to 1,000 changes.
          headers: *limitHeaders
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Changes"}
        "400": {$ref: "#/components/responses/Invalid"}
        "410": {$ref: "#/components/responses/Gone"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/events:
    get:
      operationId: streamChanges
      tags: [Sync]
      summary: Changes as they happen
      description: |
        Server-sent events named `changes`. Each one's data is a page of `/api/changes`, and its id is that page's cursor.
        Without a cursor the stream starts from now. A visitor may hold 4 streams and a network 500 (429 beyond), and
        one server 10,000 (503 beyond).
      x-rate-limits: *read
      parameters:
        - {name: cursor, in: query, description: Where to start., schema: {type: string}}
        - {name: Last-Event-ID, in: header, description: Where to resume. It wins over `cursor`., schema: {type: string}}
      responses:
        "200":
          description: The stream.
          headers: *limitHeaders
          content:
            text/event-stream:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Invalid"}
        "410": {$ref: "#/components/responses/Gone"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/search:
    get:
      operationId: search
      tags: [Search and routes]
      summary: Search spots and places
      description: |
        Spots match on title, area, category and description, despite typos, abbreviations and plurals. Places come from the
        built-in roads or a geocoder. Only a look-up that goes to a geocoder also spends `geocode` and `geocode-net`; their 429
        still has `spots`. When place search is down, busy or not set up, the reply is 200 with `error`.
      x-rate-limits: [search, search-net]
      parameters:
        - {name: q, in: query, description: "Words, coordinates or a link to a map. Words are cut at 100 characters; spots need 2, and places 3, unless a built-in place has just that name.", schema: {type: string}, example: kalerwe}
        - {name: near, in: query, description: "lat,lng. Built-in places close to it rank higher. It is never sent to a geocoder.", schema: {type: string}}
        - name: places
          in: query
          description: |
            0 skips the place look-up. 1 says that the user has finished typing. Where `places_as_you_type` is false, a look-up
            without it waits a second, and is dropped if the same visitor types on.
          schema: {type: string}
      responses:
        "200":
          description: The matches.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [spots, places]
                properties:
                  spots: {$ref: "#/components/schemas/Matches"}
                  places: {type: array, items: {$ref: "#/components/schemas/Place"}}
                  error: {type: string, description: Why places are missing.}
                  not_set_up: {const: true, description: "The server has no source of places, so `error` is meant for its operator."}
                  retry_after: {type: integer, description: "The seconds for which the geocoder is paused. `Retry-After` says the same."}
                  attribution: {$ref: "#/components/schemas/Attribution"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/place:
    get:
      operationId: placeAt
      tags: [Search and routes]
      summary: Name the road and the area at a point
      description: Uses only the built-in roads, so both are null while none are loaded. The point is neither stored nor logged.
      x-rate-limits: [place, place-net]
      parameters:
        - {name: at, in: query, required: true, description: "lat,lng", schema: {type: string}, example: "0.3476,32.5825"}
      responses:
        "200":
          description: The names.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [road, area]
                properties:
                  road: {type: [string, "null"], description: The nearest named road within 150 m.}
                  area: {type: [string, "null"], description: "The nearest village, neighbourhood or town."}
                  attribution: {$ref: "#/components/schemas/Attribution"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}

  /api/route:
    get:
      operationId: findRoutes
      tags: [Search and routes]
      summary: Find the safest route
      description: |
        The least exposed first, then the quickest. The built-in roads give up to three routes: the quickest, and the least
        exposed found within 1.15 and within 1.5 times its time. The trip is neither stored nor logged.
      x-rate-limits: &route [route, route-net]
      parameters:
        - {name: from, in: query, required: true, description: "lat,lng", schema: {type: string}, example: "0.3136,32.5811"}
        - {name: to, in: query, required: true, description: "lat,lng", schema: {type: string}, example: "0.3476,32.5825"}
        - &mode {name: mode, in: query, schema: {$ref: "#/components/schemas/Mode"}}
        - name: avoid
          in: query
          description: 1 adds routes around spots, taking at most 1.5 times the quickest. It is the default, except with OSRM.
          schema: {type: string, enum: ["0", "1"]}
        - &tripTime {name: when, in: query, schema: {$ref: "#/components/schemas/TripTime"}}
        - &group {name: group, in: query, description: "1 gives `hotspots` in place of `dangers`.", schema: {type: string, enum: ["0", "1"]}}
        - {name: steps, in: query, description: "1 adds each route's `steps`.", schema: {type: string, enum: ["0", "1"]}}
        - name: format
          in: query
          description: With `gpx`, a file that has a track for each route, in the same order, and their dangers as waypoints.
          schema: {type: string, enum: [json, gpx], default: json}
      responses:
        "200":
          description: The routes.
          headers: *limitHeaders
          content:
            application/gpx+xml: {}
            application/json:
              schema:
                type: object
                required: [routes, bufferMeters, as_of, stale]
                properties:
                  routes: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Route"}}
                  bufferMeters: {$ref: "#/components/schemas/BufferMeters"}
                  as_of: {$ref: "#/components/schemas/AsOf"}
                  stale: {$ref: "#/components/schemas/Stale"}
                  attribution: {$ref: "#/components/schemas/Attribution"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "502": {$ref: "#/components/responses/RouterFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/route/check:
    post:
      operationId: checkRoute
      tags: [Search and routes]
      summary: Check a route of your own
      description: |
        Needs no router, stores nothing, and may be called from any site. The body may be 1 MiB. Its `mode` and `when` come
        before those of the query. With no `mode`, spots of every category count.
      x-rate-limits: *route
      parameters: [*mode, *tripTime, *group]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [line]
              properties:
                line: {type: array, minItems: 2, maxItems: 20000, items: {$ref: "#/components/schemas/Point"}}
                mode: {$ref: "#/components/schemas/Mode"}
                when: {$ref: "#/components/schemas/TripTime"}
            example: {line: [{lat: 0.3136, lng: 32.5811}, {lat: 0.3476, lng: 32.5825}]}
      responses:
        "200":
          description: The dangers on the line.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [distance, risk, exposure, bufferMeters, as_of, stale]
                properties:
                  distance: {type: number}
                  dangers: {$ref: "#/components/schemas/Dangers"}
                  hotspots: {$ref: "#/components/schemas/RouteHotspots"}
                  risk: {$ref: "#/components/schemas/Risk"}
                  exposure: {$ref: "#/components/schemas/Exposure"}
                  bufferMeters: {$ref: "#/components/schemas/BufferMeters"}
                  as_of: {$ref: "#/components/schemas/AsOf"}
                  stale: {$ref: "#/components/schemas/Stale"}
        "400": {$ref: "#/components/responses/Invalid"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/tiles/{z}/{x}/{y}.mvt:
    get:
      operationId: getVectorTile
      tags: [Tiles and exports]
      summary: A vector tile
      description: One layer, `spots`, with the features of the GeoJSON tile. At most 64 KiB.
      x-rate-limits: &tiles [tiles, tiles-net]
      parameters: &tileParameters
        - {name: z, in: path, required: true, schema: {type: integer, minimum: 0}, example: 12}
        - {name: x, in: path, required: true, schema: {type: integer, minimum: 0}, example: 2418}
        - {name: "y", in: path, required: true, schema: {type: integer, minimum: 0}, example: 2044}
        - $ref: "#/components/parameters/Category"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Status"
        - $ref: "#/components/parameters/TimeOfDay"
        - $ref: "#/components/parameters/When"
        - $ref: "#/components/parameters/Verified"
        - $ref: "#/components/parameters/Trusted"
        - $ref: "#/components/parameters/Active"
        - $ref: "#/components/parameters/IncidentFrom"
        - $ref: "#/components/parameters/IncidentTo"
        - $ref: "#/components/parameters/DateFrom"
        - $ref: "#/components/parameters/DateTo"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The tile.
          headers: *limitHeaders
          content:
            application/vnd.mapbox-vector-tile: {}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/tiles/{z}/{x}/{y}.geojson:
    get:
      operationId: getGeoJSONTile
      tags: [Tiles and exports]
      summary: A GeoJSON tile
      description: |
        Every feature has `count` and `max_severity`. A single spot also has `id`, `title`, `category`, `severity`,
        `status`, `time_of_day`, `moderator_verified`, `rough`, `support`, `support_at`, and `fades_at` and `resolved_at`
        unless they are null, and `withheld` if it is true. At most 64 KiB.
      x-rate-limits: *tiles
      parameters: *tileParameters
      responses:
        "200": {$ref: "#/components/responses/Features"}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/tiles.json:
    get:
      operationId: getTileJSON
      tags: [Tiles and exports]
      summary: TileJSON for the vector tiles
      x-rate-limits: *read
      responses:
        "200":
          description: A TileJSON 3 document.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [tilejson, tiles, vector_layers]
                properties:
                  tilejson: {type: string}
                  tiles: {type: array, items: {type: string}}
                  vector_layers: {type: array, items: {type: object}}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}

  /api/export.csv:
    parameters:
      - name: bom
        in: query
        description: "`1` starts the file with a byte-order mark, without which Excel garbles accents and other scripts."
        schema: {type: string, enum: ["0", "1"]}
    get:
      operationId: exportCSV
      tags: [Tiles and exports]
      summary: The public spots as CSV
      description: Text that a spreadsheet would run as a formula has an apostrophe put before it.
      x-rate-limits: &export [export, export-net]
      parameters: *filterParameters
      responses:
        "200":
          description: One row for each spot.
          headers: *limitHeaders
          content:
            text/csv:
              schema: {type: string}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/export.geojson:
    get:
      operationId: exportGeoJSON
      tags: [Tiles and exports]
      summary: The public spots as GeoJSON
      x-rate-limits: *export
      parameters: *filterParameters
      responses:
        "200": {$ref: "#/components/responses/Features"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/feed.atom:
    get:
      operationId: getFeed
      tags: [Tiles and exports]
      summary: The newest 100 spots as an Atom feed
      x-rate-limits: *read
      parameters: *filterParameters
      responses:
        "200":
          description: The feed.
          headers: *limitHeaders
          content:
            application/atom+xml:
              schema: {type: string}
        "304": {$ref: "#/components/responses/NotModified"}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/region:
    get:
      operationId: getRegion
      tags: [Server]
      summary: What this server maps
      x-rate-limits: *read
      responses:
        "200":
          description: What a client needs before it draws anything.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [name, bounds, country, timezone, categories, category_details, report_bounds, push_key, emergency, places_as_you_type, places_built_in, route_modes, data_license, basemap, demo, now]
                properties:
                  name: {type: string}
                  bounds: {type: array, description: "West, south, east, north.", minItems: 4, maxItems: 4, items: {type: number}}
                  country: {type: string, description: "ISO 3166 alpha-2, or empty."}
                  timezone: {type: string}
                  categories: {type: array, description: Those that take new reports., items: {$ref: "#/components/schemas/Category"}}
                  category_details: {type: array, description: "Every category, retired ones too.", items: {$ref: "#/components/schemas/CategoryDetails"}}
                  report_bounds:
                    type: object
                    description: What a form should check before it sends a report. Lengths count characters.
                    required: [min_title, max_title, max_description, max_area, max_source_url, min_severity, max_severity, earliest_incident, max_note]
                    properties:
                      min_title: {type: integer}
                      max_title: {type: integer}
                      max_description: {type: integer}
                      max_area: {type: integer}
                      max_source_url: {type: integer}
                      min_severity: {type: integer}
                      max_severity: {type: integer}
                      earliest_incident: {type: string, format: date}
                      max_note: {type: integer}
                  push_key: {type: [string, "null"], description: "The `applicationServerKey` to subscribe with, or null while push is off."}
                  emergency: {type: array, description: Phone numbers., items: {type: string}}
                  route_modes:
                    type: array
                    description: "The values of `mode` that the router knows, its default first. Empty when none is set up."
                    items: {type: string, enum: [car, motorcycle, bicycle, foot]}
                  places_as_you_type: {type: boolean, description: "When false, look places up only when the user asks."}
                  places_built_in: {type: boolean, description: "When true, place search is as cheap as spot search, and spends no `geocode`."}
                  data_license: {type: [string, "null"]}
                  basemap:
                    type: object
                    required: [url, attribution]
                    properties:
                      url: {type: string}
                      attribution: {type: string}
                  demo: {type: boolean, description: True when the spots are made up.}
                  now: {type: integer, description: "The server's time in Unix milliseconds, for `rendered_at`."}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}

  /api/limits:
    get:
      operationId: getLimits
      tags: [Server]
      summary: The rate limits in force
      x-rate-limits: *read
      responses:
        "200":
          description: The policies.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [policies]
                properties:
                  policies:
                    type: array
                    description: One that the operator has switched off is left out.
                    items:
                      type: object
                      additionalProperties: false
                      required: [name, limit, window_seconds, per, covers, counts_refused]
                      properties:
                        name: {type: string}
                        limit: {type: integer, minimum: 1}
                        window_seconds: {type: integer, minimum: 1}
                        per: {type: string, enum: [visitor, network, account, browser]}
                        covers: {type: string, description: What it counts.}
                        counts_refused: {type: boolean, description: Whether the requests that it refuses count too.}
        "400": {$ref: "#/components/responses/Invalid"}
        "429": {$ref: "#/components/responses/Throttled"}

  /api/health:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Whether the database takes writes
      responses:
        "200": {$ref: "#/components/responses/Up"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/ready:
    get:
      operationId: getReady
      tags: [Server]
      summary: Whether the map is loaded
      description: The probe for a proxy. It stays 200 while the database is down, since reads go on.
      responses:
        "200": {$ref: "#/components/responses/Up"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /openapi.yaml:
    get:
      operationId: getSpecYAML
      tags: [Server]
      summary: This document as YAML
      responses:
        "200":
          description: The document. Its `x-rate-limit-policies` has the limits in force.
          content:
            application/yaml: {}
        "304": {$ref: "#/components/responses/NotModified"}

  /openapi.json:
    get:
      operationId: getSpecJSON
      tags: [Server]
      summary: This document as JSON
      responses:
        "200":
          description: The document. Its `x-rate-limit-policies` has the limits in force.
          content:
            application/json:
              schema: {type: object}
        "304": {$ref: "#/components/responses/NotModified"}

  /api/auth/login:
    post:
      operationId: signIn
      tags: [Accounts]
      summary: Sign in
      description: |
        Every failure gets the same 401. A browser that has signed in to this account before keeps a cookie, and spends
        `login-browser` in place of the other two policies.
      x-rate-limits: [login, login-account, login-browser]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              properties:
                email: {type: string}
                password: {type: string}
                code: {type: [string, "null"], description: "From the authenticator app, or a recovery code."}
            example: {email: amina@example.org, password: a long password}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/setup:
    post:
      operationId: setUp
      tags: [Accounts]
      summary: Create the first admin
      description: |
        While there is no admin, each start of the server prints a link with a token that lasts 24 hours.
      x-rate-limits: [login]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, email, password]
              properties:
                token: {type: string}
                email: {$ref: "#/components/schemas/Email"}
                password: {$ref: "#/components/schemas/Password"}
            example: {token: from the link, email: amina@example.org, password: a long password}
      responses:
        "201": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/logout:
    post:
      operationId: signOut
      tags: [Accounts]
      summary: End this session
      x-rate-limits: &moderator [moderator]
      security: &signedIn [{sessionToken: []}, {sessionCookie: []}]
      responses:
        "204": {description: The session has ended., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/me:
    get:
      operationId: getAccount
      tags: [Accounts]
      summary: Read your account
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200": {$ref: "#/components/responses/OneAccount"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/password:
    post:
      operationId: changePassword
      tags: [Accounts]
      summary: Change your password
      description: |
        Ends all your sessions, and starts a new one. A wrong current password gets 403.
      x-rate-limits: [login]
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password, new_password]
              properties:
                password: {type: string, description: The current one.}
                new_password: {$ref: "#/components/schemas/Password"}
            example: {password: a long password, new_password: a longer password}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/totp:
    post:
      operationId: beginTOTP
      tags: [Accounts]
      summary: Start to set up two-step sign-in
      description: |
        The secret counts only once it is confirmed.
      x-rate-limits: [login]
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties:
                password: {type: string, description: The current one.}
            example: {password: a long password}
      responses:
        "200":
          description: "The secret, in the three forms that authenticator apps take."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [secret, uri, qr]
                properties:
                  secret: {type: string}
                  uri: {type: string}
                  qr: {type: string, description: A data URL of a PNG image.}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/totp/confirm:
    post:
      operationId: confirmTOTP
      tags: [Accounts]
      summary: Turn two-step sign-in on
      x-rate-limits: [login]
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: {type: string, description: From the authenticator app.}
            example: {code: "123456"}
      responses:
        "200":
          description: "Codes that each stand in for the app once. They are shown only here."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [recovery_codes]
                properties:
                  recovery_codes: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/totp/recovery-codes:
    post:
      operationId: renewRecoveryCodes
      tags: [Accounts]
      summary: Replace the recovery codes
      x-rate-limits: [login]
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password, code]
              properties:
                password: {type: string, description: The current one.}
                code: {type: [string, "null"], description: "From the authenticator app, or a recovery code."}
            example: {password: a long password, code: "123456"}
      responses:
        "200":
          description: "The new codes, which are shown only here. The old ones no longer work."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [recovery_codes]
                properties:
                  recovery_codes: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/auth/totp/disable:
    post:
      operationId: disableTOTP
      tags: [Accounts]
      summary: Turn two-step sign-in off
      x-rate-limits: [login]
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password, code]
              properties:
                password: {type: string, description: The current one.}
                code: {type: [string, "null"], description: "From the authenticator app, or a recovery code."}
            example: {password: a long password, code: "123456"}
      responses:
        "204": {description: It is off., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/overview:
    get:
      operationId: getOverview
      tags: [Moderation]
      summary: Count what waits
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: "The length of each queue, up to 1,000, and faults in the set-up that this server has noticed."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [queues, surges, warnings]
                properties:
                  surges: {type: integer, description: How many are open.}
                  queues: {$ref: "#/components/schemas/QueueLengths"}
                  warnings: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/spots:
    get:
      operationId: listCases
      tags: [Moderation]
      summary: List a queue
      description: |
        Spots in any state, newest first.
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: queue, in: query, schema: {type: string, enum: [pending, flagged, disputed, new, stale, all], default: all}}
        - {name: q, in: query, description: "Each word must start a word of the title, area or description.", schema: {type: string, maxLength: 100}}
        - {name: reporter, in: query, description: A spot's `reporter` label., schema: {type: string}}
        - {name: network, in: query, description: A spot's `network` label., schema: {type: string}}
        - {name: source, in: query, description: A spot's `import_source`., schema: {type: string, maxLength: 100}}
        - $ref: "#/components/parameters/PageLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200":
          description: One page.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [spots, next_cursor]
                properties:
                  spots: {type: array, items: {$ref: "#/components/schemas/Case"}}
                  next_cursor: {$ref: "#/components/schemas/NextCursor"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/spots/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    get:
      operationId: getCase
      tags: [Moderation]
      summary: Read a spot in any state
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: The spot.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [spot]
                properties:
                  spot: {$ref: "#/components/schemas/Case"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: editSpot
      tags: [Moderation]
      summary: Edit a spot
      description: |
        Fields that are left out stay as they are. The rules of a new report apply.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Edit"}
            example: {title: Phone snatching at the roundabout, version: 1}
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: eraseSpot
      tags: [Moderation]
      summary: Erase a spot
      description: |
        Deletes its text from every table, the log included, along with the spots merged into it. It cannot be reverted.
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: version, in: query, description: The version that you saw., schema: {type: integer, minimum: 1}}
      responses:
        "204": {description: The spot is erased., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/spots/{id}/moderate:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: moderateSpot
      tags: [Moderation]
      summary: Act on a spot
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              properties:
                action: {$ref: "#/components/schemas/Action"}
                note: {$ref: "#/components/schemas/Note"}
                version: {$ref: "#/components/schemas/SeenVersion"}
            example: {action: approve, version: 1}
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/spots/{id}/merge:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: mergeSpot
      tags: [Moderation]
      summary: Merge a duplicate into another spot
      description: |
        The spot that stays takes the duplicate's votes, each voter counting once, the higher severity and the verified
        mark. The reply has that spot. One revert undoes the merge for both.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [into]
              properties:
                into: {type: integer, format: int64}
                into_version: {$ref: "#/components/schemas/SeenVersion"}
                note: {$ref: "#/components/schemas/Note"}
                version: {$ref: "#/components/schemas/SeenVersion"}
            example: {into: 2}
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/spots/{id}/reject-source:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: rejectSource
      tags: [Moderation]
      summary: Undo what one reporter or network sent
      description: |
        Rejects a source's recent reports, voids its votes and flags, and holds its new reports for review. The source is
        that of this spot, which is rejected however old it is, unless `source` names another.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                scope: {type: string, enum: [reporter, network], default: reporter}
                source: {type: string, description: "The `reporter` or `network` label on a vote or a flag."}
                version: {$ref: "#/components/schemas/SeenVersion"}
                hours: {type: integer, description: How far back to go., minimum: 1, maximum: 2160, default: 24}
                hold_hours: {type: integer, description: How long new reports are held., minimum: 0, maximum: 2160, default: 24}
                dry_run: {type: boolean, description: Only count., default: false}
                note: {$ref: "#/components/schemas/Note"}
            example: {scope: reporter, hours: 24, hold_hours: 24, dry_run: true}
      responses:
        "200": {$ref: "#/components/responses/RejectedSources"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/bulk:
    post:
      operationId: moderateSpots
      tags: [Moderation]
      summary: Act on many spots
      description: |
        A spot that is missing, merged or stale is left alone, and its result says so.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids, action]
              properties:
                ids: {type: array, minItems: 1, maxItems: 500, items: {type: integer, format: int64}}
                action: {$ref: "#/components/schemas/Action"}
                note: {$ref: "#/components/schemas/Note"}
                versions: {type: object, description: "By id, the versions that you saw.", additionalProperties: {type: integer}}
            example: {ids: [1, 2], action: approve}
      responses:
        "200": {$ref: "#/components/responses/Results"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/surges:
    get:
      operationId: listSurges
      tags: [Moderation]
      summary: List the surges
      description: Bursts of reports, votes or flags far above the usual rate, that no moderator has dealt with. The newest 20.
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: The surges, newest first.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [surges]
                properties:
                  surges: {type: array, items: {$ref: "#/components/schemas/Surge"}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/surges/{id}/reject:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: rejectSurge
      tags: [Moderation]
      summary: Undo some networks' part in a surge
      description: |
        Rejects the reports, and voids the votes and flags, that these networks sent during the surge, and closes it. What
        they sent at other times stays, and so do verified reports. One revert undoes it all. A repeat changes nothing,
        and its `log_id` is null.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [networks]
              properties:
                networks: {type: array, description: Labels of the surge's sources., minItems: 1, maxItems: 200, items: {type: string}}
                hold_hours: {type: integer, description: How long their new reports are held., minimum: 0, maximum: 2160, default: 0}
                note: {$ref: "#/components/schemas/Note"}
            example: {networks: [9f86d081884c7d65]}
      responses:
        "200": {$ref: "#/components/responses/RejectedSources"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/surges/{id}/dismiss:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: dismissSurge
      tags: [Moderation]
      summary: Close a surge, and leave what was sent in it
      description: Reports that it held stay in the pending queue.
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "204": {description: The surge is closed., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/log:
    get:
      operationId: listLog
      tags: [Moderation]
      summary: Read the log
      description: |
        Newest first. A bulk action or a rejected source is one entry, and `batch_id` lists those under it. At most one
        filter may be given.
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: spot_id, in: query, description: All that was done to one spot., schema: {type: integer, format: int64, minimum: 1}}
        - {name: batch_id, in: query, description: The entries under this one., schema: {type: integer, format: int64, minimum: 1}}
        - {name: moderator_id, in: query, description: All that one account did., schema: {type: integer, format: int64, minimum: 1}}
        - $ref: "#/components/parameters/PageLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200":
          description: One page.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [entries, next_cursor]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/LogEntry"}}
                  next_cursor: {$ref: "#/components/schemas/NextCursor"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/log/{id}/revert:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: revert
      tags: [Moderation]
      summary: "Undo an action, an edit or a batch"
      description: |
        Later votes are kept. A spot that has been ruled on since is left alone: 409, or in a batch its own result.
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200": {$ref: "#/components/responses/Results"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/throttled:
    get:
      operationId: listRefusals
      tags: [Moderation]
      summary: List what the rate limits refused
      description: |
        Newest first, for 30 days.
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: policy, in: query, description: The name of a policy., schema: {type: string}}
        - $ref: "#/components/parameters/PageLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200":
          description: One page.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [entries, next_cursor]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Refusal"}}
                  next_cursor: {$ref: "#/components/schemas/NextCursor"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/settings:
    get:
      operationId: getSettings
      tags: [Team and settings]
      summary: Read the settings
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200": {$ref: "#/components/responses/CurrentSettings"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: changeSettings
      tags: [Team and settings]
      summary: Change the settings
      description: |
        A setting that is left out stays as it is. With `seen`, the settings as you read them, the reply is 409 if they have changed since.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              allOf:
                - $ref: "#/components/schemas/Settings"
              properties:
                seen: {$ref: "#/components/schemas/Settings"}
            example: {requireApproval: false, autoHideThreshold: 3}
      responses:
        "200": {$ref: "#/components/responses/CurrentSettings"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/categories:
    get:
      operationId: getCategories
      tags: [Team and settings]
      summary: Read the categories
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200": {$ref: "#/components/responses/CurrentCategories"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: replaceCategories
      tags: [Team and settings]
      summary: Replace the categories
      description: |
        A category that is left out but still has spots is kept, as retired. The body may have 512 KiB.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [categories]
              properties:
                categories: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/NewCategory"}}
                version: {type: string, description: "The version that you read. If they have changed since, the reply is 409."}
            example: {categories: [{id: road_crash, label: {en: Road crash}, icon: crash, radius_m: 30}]}
      responses:
        "200": {$ref: "#/components/responses/CurrentCategories"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/push:
    put:
      operationId: subscribeModerator
      tags: [Alerts]
      summary: Be told when spots wait for review
      description: At most one push in five minutes tells of the spots that wait, and of surges.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [subscription], properties: {subscription: {$ref: "#/components/schemas/Subscription"}}}
            example: {subscription: {endpoint: "https://fcm.googleapis.com/fcm/send/abc", keys: {p256dh: "BFL2m027_X0YG8XQicK9UFeyPtYpeLDzn1WZTY3OEnJeIMU5c6KLDnLxQOhppnn9wmV0XP9yCPSdFWWHlF7RpyA", auth: "tCi56it_2I105KgQa32Dyg"}}}
      responses:
        "204": {description: The browser is subscribed., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: unsubscribeModerator
      tags: [Alerts]
      summary: Stop those pushes
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: endpoint, in: query, required: true, schema: {type: string}}
      responses:
        "204": {description: The browser is not subscribed., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/webhooks:
    get:
      operationId: listWebhooks
      tags: [Alerts]
      summary: List the webhooks
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: "The webhooks, without their secrets."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [webhooks]
                properties:
                  webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: addWebhook
      tags: [Alerts]
      summary: Add a webhook
      description: |
        Deliveries follow Standard Webhooks. Their `text` is in the language of `Accept-Language`. The same request again within
        10 minutes gets the same webhook and secret, so it is safe to retry.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewWebhook"}
            example: {url: "https://chat.example.org/hooks/abc", events: [spot.confirmed, review.needed]}
      responses:
        "201":
          description: "The webhook, with the secret that is shown only now."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [webhook]
                properties:
                  webhook: {$ref: "#/components/schemas/Webhook"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/webhooks/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    patch:
      operationId: enableWebhook
      tags: [Alerts]
      summary: Switch a webhook on or off
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [enabled], properties: {enabled: {type: boolean}}}
            example: {enabled: true}
      responses:
        "204": {description: It is switched., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: removeWebhook
      tags: [Alerts]
      summary: Remove a webhook
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "204": {description: It is removed., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/webhooks/{id}/test:
    parameters:
      - $ref: "#/components/parameters/Id"
    post:
      operationId: testWebhook
      tags: [Alerts]
      summary: Send a webhook a test event
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: How it went.
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [delivery]
                properties:
                  delivery: {$ref: "#/components/schemas/Delivery"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/team:
    get:
      operationId: listTeam
      tags: [Team and settings]
      summary: List the team
      x-rate-limits: *moderator
      security: *signedIn
      responses:
        "200":
          description: "Every account, by address."
          headers: *limitHeaders
          content:
            application/json:
              schema:
                type: object
                required: [users]
                properties:
                  users: {type: array, items: {$ref: "#/components/schemas/Account"}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: addAccount
      tags: [Team and settings]
      summary: Add an account
      description: |
        The role is `moderator` unless given.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              properties:
                email: {$ref: "#/components/schemas/Email"}
                password: {$ref: "#/components/schemas/Password"}
                role: {$ref: "#/components/schemas/Role"}
            example: {email: okello@example.org, password: a long password, role: moderator}
      responses:
        "201": {$ref: "#/components/responses/OneAccount"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/team/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
    patch:
      operationId: changeAccount
      tags: [Team and settings]
      summary: Change an account
      description: |
        A new password ends the account's sessions. The last admin keeps the role. On your own account, only
        `role` is allowed.
      x-rate-limits: *moderator
      security: *signedIn
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                role: {$ref: "#/components/schemas/Role"}
                password: {$ref: "#/components/schemas/Password"}
                remove_totp: {type: boolean, description: For someone who has lost their app and their recovery codes.}
                version: {type: [integer, "null"], minimum: 1, description: "The version that you saw. If the account has changed since, the reply is 409."}
            example: {role: admin}
      responses:
        "200": {$ref: "#/components/responses/OneAccount"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: removeAccount
      tags: [Team and settings]
      summary: Remove an account
      description: |
        Its sessions end at once, and its log entries stay. The last admin cannot be removed.
      x-rate-limits: *moderator
      security: *signedIn
      parameters:
        - {name: version, in: query, description: "The version that you saw. If the account has changed since, the reply is 409.", schema: {type: integer, minimum: 1}}
      responses:
        "204": {description: The account is removed., headers: *limitHeaders}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Throttled"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    watchToken: {type: http, scheme: bearer, description: The `token` of a watch.}
    withdrawToken:
      type: http
      scheme: bearer
      description: The `withdraw_token` that came with the report.
    sessionToken:
      type: http
      scheme: bearer
      description: The `token` from signing in.
    sessionCookie:
      type: apiKey
      in: cookie
      name: spotwatch_session
      description: Set by signing in. It signs no write from another site.

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer, format: int64, minimum: 1}, example: 1}
    DeviceId:
      name: X-Device-Id
      in: header
      description: |
        A random value that the client makes once and sends with every request. It keeps the client's votes when its address
        changes, and gives it a budget apart from strangers on the same carrier.
      schema: {type: string, minLength: 16, maxLength: 64}
    IfNoneMatch: {name: If-None-Match, in: header, description: The `ETag` of the copy that you hold., schema: {type: string}}
    Category: {name: category, in: query, schema: {$ref: "#/components/schemas/Category"}}
    Since: {name: since, in: query, description: Only spots reported in this many past days. An imported spot goes by its incident date., schema: {type: number, exclusiveMinimum: 0}}
    Status: {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
    TimeOfDay: {name: time_of_day, in: query, schema: {$ref: "#/components/schemas/TimeOfDay"}}
    When: {name: when, in: query, description: "Only spots of this time of day, or of any time.", schema: {type: string, enum: [day, night]}}
    Verified: {name: verified, in: query, description: "Only spots that a moderator verified (1), or did not (0).", schema: {type: integer, enum: [0, 1]}}
    Trusted: {name: trusted, in: query, description: With 1 only spots that votes confirmed or a moderator verified., schema: {type: integer, enum: [0, 1], default: 0}}
    Active: {name: active, in: query, description: With 1 only spots that routes warn of now., schema: {type: integer, enum: [0, 1], default: 0}}
    IncidentFrom: {name: incident_from, in: query, description: The earliest incident date., schema: {type: string, format: date}}
    IncidentTo: {name: incident_to, in: query, description: The latest incident date., schema: {type: string, format: date}}
    DateFrom: {name: date_from, in: query, description: "The earliest incident date, or day of the report for a spot with none.", schema: {type: string, format: date}}
    DateTo: {name: date_to, in: query, description: The latest such date., schema: {type: string, format: date}}
    Box: {name: bbox, in: query, description: "west,south,east,north", schema: {type: string}}
    Near: {name: near, in: query, description: "lat,lng", schema: {type: string}}
    Radius: {name: radius, in: query, description: Metres from `near`., schema: {type: number, exclusiveMinimum: 0}}
    PageLimit: {name: limit, in: query, description: Items a page., schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    PageCursor: {name: cursor, in: query, description: The last page's `next_cursor`., schema: {type: string}}

  headers:
    RateLimit-Limit: {description: Requests that the policy allows in one window., schema: {type: integer}}
    RateLimit-Remaining: {description: Requests left., schema: {type: integer, minimum: 0}}
    RateLimit-Reset: {description: "Seconds to the end of the window; on a 429, the same as `Retry-After`.", schema: {type: integer, minimum: 0}}
    RateLimit-Policy: {description: "The limit and its window in seconds, as `120;w=60`.", schema: {type: string, pattern: '^\d+;w=\d+$'}}

  responses:
    OneSpot:
      description: The spot.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [spot]
            properties:
              spot: {$ref: "#/components/schemas/Spot"}
    Features:
      description: A GeoJSON feature collection of points.
      headers: *limitHeaders
      content:
        application/geo+json:
          schema:
            type: object
            required: [type, features]
            properties:
              type: {const: FeatureCollection}
              license: {type: string}
              features:
                type: array
                items:
                  type: object
                  required: [type, geometry, properties]
                  properties:
                    type: {const: Feature}
                    geometry:
                      type: object
                      required: [type, coordinates]
                      properties:
                        type: {const: Point}
                        coordinates: {type: array, description: "Longitude, latitude.", minItems: 2, maxItems: 2, items: {type: number}}
                    properties: {type: object, additionalProperties: true}
    Up:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [ok]
            properties:
              ok: {const: true}
    Session:
      description: "A session of 14 days, as a token and as a cookie."
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [token, user]
            properties:
              token: {type: string}
              user: {$ref: "#/components/schemas/Account"}
    OneAccount:
      description: The account.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [user]
            properties:
              user: {$ref: "#/components/schemas/Account"}
    Ruling:
      description: The spot as it is now.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [spot, log_id]
            properties:
              spot: {$ref: "#/components/schemas/Case"}
              log_id: {$ref: "#/components/schemas/LogId"}
    Results:
      description: A result for each spot.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [results, log_id]
            properties:
              results: {type: array, items: {$ref: "#/components/schemas/Result"}}
              log_id: {$ref: "#/components/schemas/LogId"}
    RejectedSources:
      description: "What was done, or would be."
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [reports, verified, votes, flags, held_until, dry_run, log_id]
            properties:
              reports: {type: integer}
              verified: {type: integer, description: How many of those reports a moderator had verified.}
              votes: {type: integer}
              flags: {type: integer}
              held_until: {type: [string, "null"], format: date-time}
              dry_run: {type: boolean}
              log_id: {$ref: "#/components/schemas/LogId"}
    CurrentCategories:
      description: The categories in force, and what an editor needs.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [categories, version, presets, icons]
            properties:
              categories: {type: array, items: {$ref: "#/components/schemas/CategoryDetails"}}
              version: {type: string}
              presets: {type: object, description: By name., additionalProperties: {type: array, items: {$ref: "#/components/schemas/CategoryDetails"}}}
              icons: {type: array, items: {$ref: "#/components/schemas/Icon"}}
    CurrentSettings:
      description: The settings.
      headers: *limitHeaders
      content:
        application/json:
          schema:
            type: object
            required: [requireApproval, autoHideThreshold]
            allOf:
              - $ref: "#/components/schemas/Settings"
    NotModified: {description: Your copy is current.}
    Invalid:
      description: A field, parameter or header is wrong. `issues` lists every problem.
      content: &error
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized: {description: "The credentials are missing, wrong or expired.", content: *error}
    Forbidden: {description: "The caller, or the site it calls from, may not do this.", content: *error}
    NotFound: {description: There is no such thing. A merged spot has `merged_into`., content: *error}
    Conflict: {description: "That is done already, or something has changed meanwhile.", content: *error}
    Gone: {description: It has expired or been removed. Do not retry., content: *error}
    TooLarge: {description: "The body is over 64 KiB, or 1 MiB for a route check.", content: *error}
    KeyReused: {description: The `Idempotency-Key` belongs to a different report., content: *error}
    RouterFailed: {description: The routing service failed., content: *error}
    Throttled:
      description: Over a rate limit. The message is fit to show a user.
      headers:
        RateLimit-Limit: {$ref: "#/components/headers/RateLimit-Limit"}
        RateLimit-Remaining: {$ref: "#/components/headers/RateLimit-Remaining"}
        RateLimit-Reset: {$ref: "#/components/headers/RateLimit-Reset"}
        RateLimit-Policy: {$ref: "#/components/headers/RateLimit-Policy"}
        Retry-After: {required: true, description: Seconds until one request would pass., schema: {type: integer, minimum: 1}}
      content: *error
    Unavailable:
      description: "The server is starting or busy, the database is down, or a service is not set up."
      headers:
        Retry-After: {description: Seconds to wait. Absent when waiting will not help., schema: {type: integer, minimum: 1}}
      content: *error

  schemas:
    Category: {type: string, description: "A category's id. A running server lists its own here."}
    Icon: {type: string, enum: [warning, skull, crowd, motorcycle, robbery, knife, kidnapping, crash, pedestrian, pothole, flood, bridge, landslide, harassment, dark]}
    NewCategory:
      type: object
      required: [id, label]
      properties:
        id: {type: string, pattern: "^[a-z][a-z0-9_-]{0,39}$"}
        label: {type: object, description: By language. One is enough., additionalProperties: {type: string, minLength: 1, maxLength: 60}}
        icon: {$ref: "#/components/schemas/Icon"}
        severities:
          type: object
          description: "The words for severities 1 to 5, by language. Left out, they are neutral ones."
          additionalProperties: {type: array, minItems: 5, maxItems: 5, items: {type: string, minLength: 1, maxLength: 60}}
        half_life_days: {type: [number, "null"], description: "How long support takes to halve: 365 unless given, and null for never.", maximum: 36500}
        radius_m: {type: number, description: "How near a line must pass: 150 unless given.", minimum: 10, maximum: 1000}
        modes: {type: array, description: "The ways of travel that it endangers: all unless given.", minItems: 1, items: {type: string, enum: [car, motorcycle, bicycle, foot]}}
        rough: {type: boolean, description: Its reports are always rough.}
        retired: {type: boolean, description: It takes no new reports.}
    CategoryDetails:
      type: object
      allOf:
        - $ref: "#/components/schemas/NewCategory"
      required: [icon, severities, half_life_days, radius_m, modes, rough, retired]
    TimeOfDay: {type: string, enum: [day, night, any]}
    Status:
      type: string
      description: Confirmed or disputed once one side leads by three votes.
      enum: [unverified, confirmed, disputed]
    Moderation: {type: string, description: Only approved spots are public., enum: [pending, approved, rejected]}
    FlagReason: {type: string, enum: [inaccurate, names_person, duplicate, abusive, resolved, other]}
    Severity: {type: integer, description: "From 1, feels unsafe, to 5, someone was killed.", minimum: 1, maximum: 5}
    Vote: {type: integer, description: 1 confirms and -1 denies., enum: [1, -1]}
    Title: {type: string, minLength: 3, maxLength: 80}
    Note: {type: [string, "null"], maxLength: 300}
    Latitude: {type: number, format: double, minimum: -90, maximum: 90}
    Longitude: {type: number, format: double, minimum: -180, maximum: 180}
    Point:
      type: object
      required: [lat, lng]
      properties:
        lat: {$ref: "#/components/schemas/Latitude"}
        lng: {$ref: "#/components/schemas/Longitude"}

    ReportFields:
      type: object
      description: What a person says about a place. The point must be inside the region.
      properties:
        title: {$ref: "#/components/schemas/Title"}
        description: {type: [string, "null"], maxLength: 600}
        lat: {$ref: "#/components/schemas/Latitude"}
        lng: {$ref: "#/components/schemas/Longitude"}
        area: {type: [string, "null"], maxLength: 80}
        category: {$ref: "#/components/schemas/Category"}
        severity: {$ref: "#/components/schemas/Severity"}
        time_of_day: {$ref: "#/components/schemas/TimeOfDay"}
        incident_date: {type: [string, "null"], description: "As 2026-03-31, and not after today in the region. Empty means none."}
        source_url: {type: [string, "null"], description: An http or https link. Empty means none., maxLength: 300}
        rough: {type: [boolean, "null"], description: "Moves the point to the middle of a fixed 100 m cell. The exact one is kept nowhere."}
    NewReport:
      type: object
      required: [title, lat, lng, category, severity, time_of_day]
      allOf:
        - $ref: "#/components/schemas/ReportFields"
      properties:
        website: {type: [string, "null"], description: A honeypot. Hide it from people; a value holds the report for review.}
        rendered_at:
          type: [number, "null"]
          description: |
            When the form was shown, in Unix milliseconds on the server's clock. A form under 1 second or over 24 hours old
            holds the report for review. Leave it out of a report that was queued offline.
        discarded:
          type: [boolean, "null"]
          description: |
            For a retry of a report that its author no longer wants. If an earlier try arrived, the reply has the token that
            withdraws it. If not, the reply is 410, as it is for any later try with that `Idempotency-Key`, and `flag` is spent.

    Summary:
      type: object
      required: [id, title, area, category, severity, status, moderator_verified, lat, lng]
      properties:
        id: {type: integer, format: int64}
        title: {$ref: "#/components/schemas/Title"}
        area: {type: string, maxLength: 80}
        category: {$ref: "#/components/schemas/Category"}
        severity: {$ref: "#/components/schemas/Severity"}
        status: {$ref: "#/components/schemas/Status"}
        moderator_verified: {type: boolean}
        withheld: {type: boolean, description: "True while flags keep its title, description, area and link from the public."}
        lat: {$ref: "#/components/schemas/Latitude"}
        lng: {$ref: "#/components/schemas/Longitude"}
    Spot:
      type: object
      allOf:
        - $ref: "#/components/schemas/Summary"
      required: [description, time_of_day, incident_date, source_url, created_at, last_confirmed_at, confirmations, denials, seeded, rough, withheld, support, support_at, fades_at, resolved_at]
      properties:
        description: {type: string, maxLength: 600}
        time_of_day: {$ref: "#/components/schemas/TimeOfDay"}
        incident_date: {type: [string, "null"], format: date}
        source_url: {type: [string, "null"], maxLength: 300}
        created_at: {type: string, format: date-time}
        last_confirmed_at: {type: [string, "null"], format: date-time}
        confirmations: {type: integer, minimum: 0}
        denials: {type: integer, minimum: 0}
        seeded: {type: boolean, description: True if it was imported.}
        rough: {type: boolean, description: True if the position is the middle of a 100 m cell.}
        support:
          type: number
          format: double
          description: |
            As of `support_at`; it halves with each half-life of the category. The spot's weight is its severity times this.
            A spot is active while this is above 0 and `fades_at` has not come.
          minimum: 0
          maximum: 1
        support_at: {type: string, format: date-time}
        fades_at: {type: [string, "null"], format: date-time, description: Null if it never fades.}
        resolved_at: {type: [string, "null"], format: date-time, description: When a moderator marked the danger as over.}
        moderation: {$ref: "#/components/schemas/Moderation"}
        withdrawal_requested: {type: boolean, description: "For its author only: moderators have been asked to remove it."}
        withdrawable: {type: boolean, description: "For its author only: withdrawing would erase it at once."}
        merged_into: {type: [integer, "null"], format: int64, description: For its author and moderators only.}
    Changes:
      type: object
      required: [spots, removed, cursor, more]
      properties:
        spots: {type: array, description: New or changed. Replace your copies., items: {$ref: "#/components/schemas/Spot"}}
        removed: {type: array, description: Ids that are no longer public., items: {type: integer, format: int64}}
        cursor: {type: string}
        more: {type: boolean}

    Matches:
      type: array
      description: "Best first, then by severity."
      maxItems: 8
      items:
        type: object
        allOf:
          - $ref: "#/components/schemas/Summary"
        required: [score]
        properties:
          score: {type: number, exclusiveMinimum: 0.5}
    Place:
      type: object
      required: [name, detail, lat, lng, nearby]
      properties:
        name: {type: string}
        detail: {type: string, description: Up to three levels of context.}
        lat: {$ref: "#/components/schemas/Latitude"}
        lng: {$ref: "#/components/schemas/Longitude"}
        nearby:
          type: array
          description: "Active spots within 2 km, nearest first."
          maxItems: 5
          items:
            type: object
            allOf:
              - $ref: "#/components/schemas/Summary"
            required: [distance_m]
            properties:
              distance_m: {type: number}
    Attribution: {type: string, description: Present when the reply uses OpenStreetMap's data. Show it.}

    Route:
      type: object
      required: [distance, duration, line, gap_m, risk, exposure]
      properties:
        distance: {type: number}
        duration: {type: number, description: Seconds.}
        line: {type: array, items: {$ref: "#/components/schemas/Point"}}
        gap_m:
          type: object
          description: |
            Metres between each end that you asked for and the road. They are not part of `line`, `distance` or `duration`,
            but the dangers beside them count, and are placed at the start or the end of the line.
          required: [from, to]
          properties:
            from: {type: number}
            to: {type: number}
        dangers: {$ref: "#/components/schemas/Dangers"}
        hotspots: {$ref: "#/components/schemas/RouteHotspots"}
        risk: {$ref: "#/components/schemas/Risk"}
        exposure: {$ref: "#/components/schemas/Exposure"}
        avoids: {type: boolean, description: True for a route that was made to go around spots.}
        steps: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Step"}}
    Step:
      type: object
      description: A maneuver, and the road from there to the next one. The words are OSRM's.
      required: [distance, duration, name, mode, maneuver]
      properties:
        distance: {type: number}
        duration: {type: number, description: Seconds.}
        name: {type: string, description: "The road's name, else its number, else empty."}
        mode: {type: string, description: "Such as driving, cycling, walking or ferry."}
        maneuver:
          type: object
          required: [type, location]
          properties:
            type:
              type: string
              description: |
                The built-in roads give depart, arrive, turn, continue, new name, end of road, fork, merge, on ramp, off ramp,
                roundabout, exit roundabout, and notification for boarding or leaving a ferry. Treat any other as a turn.
            modifier: {type: string, description: "One of uturn, sharp right, right, slight right, straight, slight left, left and sharp left."}
            location: {type: array, description: "Longitude, then latitude.", minItems: 2, maxItems: 2, items: {type: number}}
            exit: {type: integer, description: "Which exit of a roundabout to take, from 1."}
    Dangers:
      type: array
      description: |
        The active spots that endanger this way of travel, and that the line passes within their category's radius of, in the
        order that you meet them. A rough spot reaches 70 m farther. Always present, except with `group=1`.
      items:
        type: object
        required: [spot, distance, along, weight]
        properties:
          spot: {$ref: "#/components/schemas/Spot"}
          distance: {type: number, description: Metres from the line.}
          along: {type: number, description: Metres from the start.}
          weight: {type: number, description: Its severity times its support now.}
    RouteHotspots:
      type: array
      description: |
        With `group=1`: the dangers in circles of 150 m, in the order that you meet them. Each danger is in exactly one.
        If there would be more than 20, each joins any graver one within 400 m along the line.
      items:
        type: object
        required: [lat, lng, name, area, count, weight, max_severity, categories, along, spot]
        properties:
          lat: {type: number}
          lng: {type: number}
          name: {type: string}
          area: {type: string}
          count: {type: integer}
          weight: {type: number, description: The sum of its spots' weights.}
          max_severity: {$ref: "#/components/schemas/Severity"}
          categories: {type: array, description: Commonest first., items: {$ref: "#/components/schemas/Category"}}
          along: {type: number, description: Metres from the start to its gravest spot.}
          spot: {$ref: "#/components/schemas/Summary"}
    Risk: {type: integer, description: The sum of the dangers' severities.}
    Exposure: {type: number, description: "The sum of the dangers' weights. With `when`, spots of the other time of day count half."}
    Mode: {type: string, description: The way of travel. Only the categories that endanger it count., enum: [car, motorcycle, bicycle, foot]}
    TripTime: {type: string, description: Spots of the other time of day count half in `exposure`., enum: [day, night]}
    BufferMeters: {type: number, description: The largest radius of any category.}
    AsOf: {type: string, format: date-time, description: When this server last heard from the database.}
    Stale: {type: boolean, description: "True once `as_of` is over 60 seconds old. Tell the user, since new dangers may be missing."}

    Email: {type: string, description: Case does not matter., maxLength: 254}
    Password: {type: string, minLength: 10}
    Role: {type: string, description: Admins also manage the team and the settings., enum: [admin, moderator]}
    Account:
      type: object
      required: [id, email, role, totp, version, created_at]
      properties:
        id: {type: integer, format: int64}
        email: {$ref: "#/components/schemas/Email"}
        role: {$ref: "#/components/schemas/Role"}
        totp: {type: boolean, description: True if signing in needs a code.}
        version: {type: integer, description: "Rises with each change of role, password or two-step sign-in."}
        created_at: {type: string, format: date-time}
    Settings:
      type: object
      properties:
        requireApproval: {type: boolean, description: New reports wait for a moderator.}
        autoHideThreshold: {type: integer, description: How many networks must flag a spot to hide it. 0 means never., minimum: 0, maximum: 50}
    Action:
      type: string
      description: |
        `approve`, `verify` and `dismiss_flags` publish a spot and close its flags. `reject` hides it, unverifies it and
        closes its flags. `resolve` says that the danger is over, until `approve` or `verify` says otherwise. Any action
        takes a spot out of the disputed, new and stale queues.
      enum: [approve, verify, dismiss_flags, reject, unverify, clear_denials, resolve]
    SeenVersion: {type: [integer, "null"], description: "The version that you saw. If the spot has changed since, the reply is 409."}
    LogId: {type: [integer, "null"], format: int64, description: The log entry of this change; null if nothing changed.}
    NextCursor: {type: [string, "null"], description: Null on the last page.}
    QueueLengths:
      type: object
      required: [pending, flagged, disputed, new, stale]
      properties:
        new: {type: integer}
        stale: {type: integer}
        pending: {type: integer}
        flagged: {type: integer}
        disputed: {type: integer}
    Edit:
      type: object
      allOf:
        - $ref: "#/components/schemas/ReportFields"
      properties:
        note: {$ref: "#/components/schemas/Note"}
        version: {$ref: "#/components/schemas/SeenVersion"}
    Case:
      type: object
      description: A spot with what only moderators see.
      allOf:
        - $ref: "#/components/schemas/Spot"
      required: [moderation, version, active, queues, queued_for, flags, votes, similar, reporter, network, merged_into, import_source]
      properties:
        import_source: {type: [string, "null"], description: "The `--source` under which it was imported, or `unnamed`."}
        version: {type: integer, description: "Rises with each action, edit or flag. Votes leave it alone."}
        active: {type: boolean, description: "Whether routes and warnings count it, while it is public."}
        queues: {type: array, description: The queues that hold it., items: {type: string, enum: [pending, flagged, disputed, new, stale]}}
        queued_for:
          type: array
          description: Why the spot waits for a moderator.
          items: {type: string, enum: [approval_required, bot_detected, source_held, auto_hidden, surge, flagged, withheld, withdrawal_requested, confirmed_after_resolve, disputed]}
        flags:
          type: array
          description: The newest 50 open flags.
          items:
            type: object
            required: [reason, note, created_at, reporter, network]
            properties:
              reporter: {$ref: "#/components/schemas/Label"}
              network: {$ref: "#/components/schemas/Label"}
              reason: {$ref: "#/components/schemas/FlagReason"}
              note: {type: string}
              created_at: {type: string, format: date-time}
        votes:
          type: array
          description: "The newest 50 votes that have not been voided, besides the author's own."
          items:
            type: object
            required: [value, created_at, reporter, network]
            properties:
              value: {$ref: "#/components/schemas/Vote"}
              created_at: {type: string, format: date-time}
              reporter: {$ref: "#/components/schemas/Label"}
              network: {$ref: "#/components/schemas/Label"}
        similar:
          type: array
          description: Up to 3 other public spots of this category within 100 m, nearest first.
          items: {$ref: "#/components/schemas/Summary"}
        reporter: {$ref: "#/components/schemas/Label"}
        network: {$ref: "#/components/schemas/Label"}
    Subscription:
      type: object
      description: What a browser's `PushSubscription.toJSON()` gives.
      required: [endpoint, keys]
      properties:
        endpoint: {type: string, maxLength: 2000}
        keys: {type: object, required: [p256dh, auth], properties: {p256dh: {type: string}, auth: {type: string}}}
    Interests:
      type: object
      properties:
        min_severity: {$ref: "#/components/schemas/Severity"}
        categories: {type: [array, "null"], description: Null or empty means all., items: {$ref: "#/components/schemas/Category"}}
        lone_reports: {type: boolean, description: Also tell of reports that nobody has confirmed yet.}
    NewWatch:
      type: object
      required: [subscription, areas]
      allOf:
        - $ref: "#/components/schemas/Interests"
      properties:
        subscription: {$ref: "#/components/schemas/Subscription"}
        areas:
          type: array
          description: "Each is a circle, a box or a line. Together they may cover 2,500 cells."
          minItems: 1
          maxItems: 5
          items:
            type: object
            properties:
              lat: {$ref: "#/components/schemas/Latitude"}
              lng: {$ref: "#/components/schemas/Longitude"}
              radius_m: {type: number, default: 1000}
              bbox: {$ref: "#/components/schemas/Bounds"}
              line: {type: array, minItems: 2, items: {$ref: "#/components/schemas/Point"}}
    Watch:
      type: object
      required: [id, min_severity, categories, lone_reports]
      allOf:
        - $ref: "#/components/schemas/Interests"
      properties:
        id: {type: integer, format: int64}
    Bounds: {type: [array, "null"], description: "West, south, east, north.", minItems: 4, maxItems: 4, items: {type: number, format: double}}
    NewWebhook:
      type: object
      required: [url, events]
      properties:
        url: {type: string, maxLength: 2000}
        events: {type: array, minItems: 1, items: {type: string, enum: [spot.published, spot.confirmed, spot.removed, review.needed, surge.started]}}
        bbox: {$ref: "#/components/schemas/Bounds"}
        categories: {type: [array, "null"], description: Null or empty means all., items: {$ref: "#/components/schemas/Category"}}
    Webhook:
      type: object
      required: [id, language, enabled, created_at, deliveries]
      allOf:
        - $ref: "#/components/schemas/NewWebhook"
      properties:
        id: {type: integer, format: int64}
        secret: {type: string}
        language: {type: string}
        enabled: {type: boolean, description: A receiver's 410 switches it off.}
        created_at: {type: string, format: date-time}
        deliveries: {type: array, description: The newest 20 attempts., items: {$ref: "#/components/schemas/Delivery"}}
    Delivery:
      type: object
      required: [at, event, outcome, status]
      properties:
        at: {type: string, format: date-time}
        event: {type: string}
        outcome: {type: string, enum: [delivered, rejected, gone, throttled, unreachable, blocked]}
        status: {type: integer, description: "The receiver's HTTP status, or 0 if it gave none."}
    Surge:
      type: object
      required: [id, kind, started_at, ends_at, count, sources]
      properties:
        id: {type: integer, format: int64}
        kind: {type: string, enum: [reports, votes, flags]}
        started_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time, description: Ten minutes after its rate was last high. It may be ahead.}
        count: {type: integer, description: How many of its kind were sent in it.}
        sources:
          type: array
          description: Its 200 busiest networks.
          items:
            type: object
            required: [network, reports, held, votes, flags, suspect, spots]
            properties:
              network: {type: string, description: A label.}
              reports: {type: integer}
              held: {type: integer, description: How many of those reports wait.}
              votes: {type: integer}
              flags: {type: integer}
              suspect: {type: boolean, description: "True if it sent a lot, and was no witness of an event that others reported too."}
              spots: {type: array, description: The first 5 that it sent something about., items: {$ref: "#/components/schemas/Summary"}}
    Label: {type: [string, "null"], description: "Stands for one person or network. Null for an import, and once the link has been dropped."}
    Result:
      type: object
      required: [id, ok, status]
      properties:
        id: {type: integer, format: int64}
        ok: {type: boolean}
        status: {type: integer, description: What a request for this spot alone would get.}
        error: {type: string}
    LogEntry:
      type: object
      required: [id, created_at, action, moderator, spot_id, spot_title, batch_id, note, before, after, reverts, reverted_by, revertible]
      properties:
        id: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
        action: {type: string, description: "An action, or another kind of change such as `edit`, `bulk_reject` or `auto_hidden`."}
        moderator:
          type: [object, "null"]
          description: Null if no moderator did it. It stays when the account is removed.
          required: [id, email]
          properties:
            id: {type: integer, format: int64}
            email: {type: string}
        spot_id: {type: [integer, "null"], format: int64}
        spot_title: {type: [string, "null"], description: As it is now; null once the spot is erased.}
        batch_id: {type: [integer, "null"], format: int64}
        note: {type: string}
        before: {type: [object, "null"], description: "The fields that changed, as they were.", additionalProperties: true}
        after: {type: [object, "null"], additionalProperties: true}
        reverts: {type: [integer, "null"], format: int64}
        reverted_by: {type: [integer, "null"], format: int64}
        revertible: {type: boolean, description: "False if it can never be reverted, as when a later change that cannot be reverted stands in its way."}
    Refusal:
      type: object
      required: [minute, policy, key, count]
      properties:
        minute: {type: string, format: date-time}
        policy: {type: string}
        key: {type: string, description: A hash that cannot be joined to any spot's labels.}
        count: {type: integer}

    ErrorDetails:
      type: object
      properties:
        issues:
          type: array
          items:
            type: object
            required: [code, path, message]
            properties:
              code: {type: string}
              path: {type: array, description: The field's name; empty for the body as a whole., items: {type: string}}
              message: {type: string}
        merged_into: {type: integer, format: int64}
        spots: {$ref: "#/components/schemas/Matches"}
        places: {type: array, maxItems: 0, items: {$ref: "#/components/schemas/Place"}}
        ok: {const: false}
    Error:
      type: object
      allOf:
        - $ref: "#/components/schemas/ErrorDetails"
      required: [error]
      properties:
        error: {type: string, minLength: 1}
    Problem:
      type: object
      description: RFC 9457.
      allOf:
        - $ref: "#/components/schemas/ErrorDetails"
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code: {const: RATE_LIMIT_EXCEEDED}
        meta:
          type: object
          required: [retry_after_seconds]
          properties:
            retry_after_seconds: {type: integer}

# The defaults. A running server puts the limits in force here, so this block stays last.
x-rate-limit-policies:
  report: 5/hour
  report-day: 20/day
  report-net: 30/hour
  report-net-day: 200/day
  vote: 60/hour
  vote-net: 600/hour
  flag: 20/hour
  flag-net: 200/hour
  watch: 20/hour
  watch-net: 300/hour
  route: 20/min
  route-net: 400/min
  search: 120/min
  search-net: 6000/min
  geocode: 30/min
  geocode-net: 300/min
  place: 60/min
  place-net: 3000/min
  read: 120/min
  read-net: 6000/min
  tiles: 1200/min
  tiles-net: 30000/min
  hotspots: 20/min
  hotspots-net: 200/min
  trends: 120/min
  trends-net: 3000/min
  export: 10/hour
  export-net: 60/hour
  download: 300/min
  download-net: 1500/min
  nearby: 300/min
  login: 10/15min
  login-account: 60/hour
  login-browser: 10/15min
  moderator: 600/min
