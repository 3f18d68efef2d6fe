package scales

import "math"

// Linear returns how far apart two grades are, from 0 (the same) to 1 (the
// scale's two ends). On a line it is proportional to the difference of their
// values; on E/S it is (|ΔE| + |ΔS|) / 6. Different nominal grades are 1 apart.
func (s *Scale) Linear(a, b Grade) float64 {
	switch {
	case a == b:
		return 0
	case s.level == Grid:
		p, q := PointOf(a), PointOf(b)
		return (math.Abs(float64(p.E-q.E)) + math.Abs(float64(p.S-q.S))) / 6
	case s.Ordered():
		return math.Abs(s.Value(a)-s.Value(b)) / s.Span()
	}
	return 1
}

// Quadratic is [Scale.Linear] with squared differences. On E/S it is
// (ΔE² + ΔS²) / 18.
func (s *Scale) Quadratic(a, b Grade) float64 {
	if s.level == Grid {
		p, q := PointOf(a), PointOf(b)
		return float64((p.E-q.E)*(p.E-q.E)+(p.S-q.S)*(p.S-q.S)) / 18
	}
	d := s.Linear(a, b)
	return d * d
}

// Span returns the greatest value of an ordered scale less its least.
func (s *Scale) Span() float64 { return s.Value(Grade(s.Len()-1)) - s.Value(0) }
