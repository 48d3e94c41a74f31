#!/usr/bin/env bash
# Made backup.pgdump and replies.json, by driving the first release. The upgrade test reads them, so leave them as they are.
# It needs curl, jq, psql and oathtool. Usage, with an empty database on Postgres 14, whose archives every later version can read:
#   DATABASE_URL=… ./record.sh PATH/TO/RELEASED/spotwatch
set -euo pipefail
spotwatch=$(realpath "$1")
cd "$(dirname "$0")"
export ADDR=127.0.0.1:18408 TRUSTED_PROXIES=127.0.0.1 ADMIN_EMAIL=amina@example.org ADMIN_PASSWORD='a long password'
export HASH_SALT='the salt before the rotation, long enough'
saved='{}' session='' spots=0

save() { saved=$(jq "$1 = \$value" --argjson value "$2" <<<"$saved"); }
sql() { psql "$DATABASE_URL" --quiet --no-align --tuples-only --command "$1"; }
# visit N PATH [CURL OPTIONS] sends a request from the Nth network. Report N comes from network N.
visit() { curl --silent --fail-with-body -A "${agent:-phone}" -H "X-Forwarded-For: 2001:db8:$1::1" "http://$ADDR$2" "${@:3}"; }
admin() { visit 999 "$@" -H "Authorization: Bearer $session"; }
sign_in() { session=$(visit 999 /api/auth/login -d "{\"email\": \"$1\", \"password\": \"$ADMIN_PASSWORD\"}" | jq -r .token); }
start() { "$spotwatch" & server=$!; until visit 999 /api/ready >/dev/null; do sleep 0.2; done; }
stop() { kill "$server"; wait "$server"; }
trap 'kill "$server" 2>/dev/null || true' EXIT

# report TITLE SEVERITY [KEY] sets id. Spots lie 5 km apart.
report() {
  local body reply
  spots=$((spots + 1))
  body=$(jq -nc --arg title "$1" --argjson severity "$2" --argjson n $spots \
    '{$title, $severity, lat: (0.300001234 + $n * 0.045), lng: 32.58, category: "robbery", time_of_day: "night",
      description: "Men wait <b>here</b> & “follow” you.", area: "Kalerwe", incident_date: "2022-03-04", source_url: "https://news.example.org/a?b=1"}')
  reply=$(visit $spots /api/spots -d "$body" -H "Idempotency-Key: ${3:-}")
  id=$(jq .spot.id <<<"$reply")
  save ".reports[\"$1\"]" "$(jq --arg key "${3:-}" --arg body "$body" '{id: .spot.id, token: .withdraw_token, $key, $body}' <<<"$reply")"
}
vote() { for network in "${@:2}"; do visit "$network" "/api/spots/$id/vote" -d "{\"value\": $1}" >/dev/null; done; }
flag() { for network in "$@"; do visit "$network" "/api/spots/$id/flag" -d '{"reason": "inaccurate", "note": "It is lit now."}' >/dev/null; done; }
moderate() { save ".log[\"$1\"]" "$(admin "${@:2}" | jq .log_id)"; }
backdate() {
  sql "UPDATE spots SET created_at = created_at - interval '$1', last_confirmed_at = last_confirmed_at - interval '$1' WHERE id = $id;
       UPDATE votes SET cast_at = cast_at - interval '$1' WHERE spot_id = $id"
}

start
report 'Votes lost to a new salt' 3; vote 1 101; vote -1 102
stop
export HASH_SALT='a salt for tests, long enough to be accepted'
"$spotwatch" salt rotate
"$spotwatch" import spots.csv --source police
start
sign_in amina@example.org
admin "/api/admin/spots/$(sql "SELECT id FROM spots WHERE title LIKE '%erased'")" -X DELETE

report 'Purged a year ago' 3; backdate '365 days'
report 'Purged four years ago' 3; backdate '1460 days'
report 'Purged and confirmed today' 3; backdate '200 days'; vote 1 103
report 'Confirmed a month ago' 3; vote 1 104; backdate '30 days'
report 'Lone' 3
report 'Confirmed from its own network' 3; agent=laptop vote 1 $spots
report 'Confirmed by two more networks' 3; vote 1 105 106
report 'Mild and disputed' 2; vote -1 107 108 109 110 111
report 'Grave and disputed' 5; vote -1 112 113 114 115 116
report 'Flagged once' 3; flag 117
report 'Hidden by flags' 3; flag 118 119 120
report 'Verified' 3; moderate verify "/api/admin/spots/$id/moderate" -d '{"action": "verify", "note": "Seen in the news."}'
report 'Rejected' 3; flag 121; moderate reject "/api/admin/spots/$id/moderate" -d '{"action": "reject"}'
report 'Edited' 3; moderate edit "/api/admin/spots/$id" -X PATCH -d '{"description": "Shortened.", "severity": 4}'
report 'Rejected in bulk' 3; moderate bulk /api/admin/bulk -d "{\"action\": \"reject\", \"ids\": [$id, 9999], \"note\": \"Spam.\"}"
report 'Merge target' 3; target=$id
report 'Merged' 3; moderate merge "/api/admin/spots/$id/merge" -d "{\"into\": $target}"
report 'Has a voided vote' 3; vote 1 $((spots + 1))
report 'Rejected with its source' 3; moderate source "/api/admin/spots/$id/reject-source" -d '{}'
report 'Keyed' 3 0b9f6c0e-5c52-4a44-9d0c-3f1f0a6f7e21
report 'Keyed and withdrawn' 3 7d1c2b7a-90e4-4f0b-8a55-c2d8e1b34f96
visit $spots "/api/spots/$id" -X DELETE -H "Authorization: Bearer $(jq -r '.reports["Keyed and withdrawn"].token' <<<"$saved")"

admin /api/admin/settings -X PUT -d '{"require_approval": false, "auto_hide_threshold": 4}' >/dev/null
"$spotwatch" moderator add okello@example.org --password-stdin <<<"$ADMIN_PASSWORD"
sign_in okello@example.org
secret=$(admin /api/auth/totp -d "{\"password\": \"$ADMIN_PASSWORD\"}" | jq -r .secret)
save .totp_secret "\"$secret\""
save .recovery_codes "$(admin /api/auth/totp/confirm -d "{\"code\": \"$(oathtool --totp --base32 "$secret")\"}" | jq .recovery_codes)"

# A start runs the purge.
stop
start
until [ "$(sql "SELECT count(*) FROM spots WHERE title LIKE 'Purged%' AND reporter_hash IS NOT NULL")" = 0 ]; do sleep 1; done
sign_in amina@example.org
for path in /api/spots /api/admin/{log,settings,team} $(sql "SELECT '/api/admin/spots/' || id FROM spots ORDER BY id"); do
  save ".replies[\"$path\"]" "$(admin "$path")"
done
stop
"$spotwatch" backup backup.pgdump
save .recorded_at "$(jq -n 'now | todate')"
jq --compact-output <<<"$saved" >replies.json
