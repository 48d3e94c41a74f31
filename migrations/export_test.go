package migrations

// UpWith is Up with other scripts.
var UpWith = up
