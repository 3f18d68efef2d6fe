package matcher

import "math"

const (
	earthRadius = 6_371_008.8 // the mean, in metres
	radians     = math.Pi / 180
)

// space is where a field's values lie. Coordinates past its dimensions are ignored.
type space struct {
	kind Kind
	dims uint8
}

// distance is the straight line or, on the globe, the great circle by the haversine.
func (s space) distance(a, b *point) float64 {
	if s.dims == 1 {
		return math.Abs(a[0] - b[0])
	}
	x, y, z := a[0]-b[0], a[1]-b[1], 0.0
	if s.dims == 3 {
		z = a[2] - b[2]
	}
	if s.kind == Geo {
		north, east := math.Sin(x*radians/2), math.Sin(y*radians/2)
		h := north*north + math.Cos(a[0]*radians)*math.Cos(b[0]*radians)*east*east
		x, y = 2*earthRadius*math.Asin(math.Sqrt(min(1, h))), 0
	}
	return math.Sqrt(x*x + y*y + z*z)
}

// gap is the distance between the nearest points of two boxes; 0 if they meet. Dates
// are whole days apart, or yesterday would match as well as today.
func (s space) gap(a, b *value) float64 {
	if a.isDays && b.isDays {
		return max(0, max(a.low[0]-b.high[0], b.low[0]-a.high[0])+minutesADay)
	}
	var from, to point
	for i := range s.dims {
		turn := 0.0
		if s.kind == Geo && i == 1 {
			turn = 360 * math.Round((a.low[1]+a.high[1]-b.low[1]-b.high[1])/720)
		}
		to[i] = within(a.low[i], b.low[i]+turn, b.high[i]+turn)
		from[i] = within(to[i], a.low[i], a.high[i])
	}
	return s.distance(&from, &to)
}

// within is max(low, min(high, x)), without their care for NaN.
func within(x, low, high float64) float64 {
	if x <= low {
		return low
	} else if x > high {
		return high
	}
	return x
}

// step returns what each coordinate gains from a to b, the short way round the globe.
func (s space) step(a, b *point) (step point) {
	for i := range s.dims {
		step[i] = b[i] - a[i]
	}
	if s.kind == Geo && math.Abs(step[1]) > 180 {
		step[1] = math.Remainder(step[1], 360)
	}
	return step
}

// direction returns a step from a place as a vector of length 1, or zero for no step.
func (s space) direction(from *point, step point) point {
	if s.kind == Geo {
		step = point{step[0] * radians * earthRadius, step[1] * radians * earthRadius * math.Cos(from[0]*radians), step[2]}
	}
	if length := math.Sqrt(dot(step, step)); length > 0 {
		return point{step[0] / length, step[1] / length, step[2] / length}
	}
	return point{}
}

func dot(a, b point) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// move adds some steps to a value.
func (v *value) move(step point, times float64) {
	for i := range v.dims {
		v.low[i] = within(v.low[i]+times*step[i], -maxMagnitude, maxMagnitude)
		v.high[i] = within(v.high[i]+times*step[i], -maxMagnitude, maxMagnitude)
	}
	if v.kind == Geo {
		turn := 360 * math.Round(v.middle()[1]/360)
		v.low[0], v.high[0] = within(v.low[0], -90, 90), within(v.high[0], -90, 90)
		v.low[1], v.high[1] = v.low[1]-turn, v.high[1]-turn
	}
}
