package geo

// Line is a path through points. Its segments are straight in latitude and longitude, as a map draws them.
type Line []Point

// Length is the sum of the segments' lengths.
func (l Line) Length() float64 {
	var meters float64
	for i := 1; i < len(l); i++ {
		meters += Distance(l[i-1], l[i])
	}
	return meters
}

// Between returns the point that share (0 to 1) of the way from a to b.
func Between(a, b Point, share float64) Point {
	return Point{
		Lat: a.Lat + share*(b.Lat-a.Lat),
		Lng: wrapDegrees(a.Lng + share*wrapDegrees(b.Lng-a.Lng)),
	}
}

// DistanceToSegment returns how far p is from the segment a–b, and what share (0 to 1) of the way along
// the nearest point lies. The nearest point is found on a plane centred on p, so long segments are no less exact.
func DistanceToSegment(p, a, b Point) (meters, share float64) {
	squeeze := cosDegrees(p.Lat)
	toX, toY := wrapDegrees(p.Lng-a.Lng)*squeeze, p.Lat-a.Lat
	alongX, alongY := wrapDegrees(b.Lng-a.Lng)*squeeze, b.Lat-a.Lat
	if squared := alongX*alongX + alongY*alongY; squared > 0 {
		share = max(0, min(1, (toX*alongX+toY*alongY)/squared))
	}
	return Distance(p, Between(a, b, share)), share
}
