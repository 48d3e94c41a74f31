package handlers

import (
	"crypto/sha256"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

func (s *Server) author(c echo.Context) spot.Author {
	person, network := s.Visitors.Author(s.Visitors.Client(c.Request()))
	return spot.Author{Person: person, Network: network}
}

// hashToken needs no key, since tokens cannot be guessed. They therefore outlast a change of salt.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
