package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkFloat(t *testing.T, value float64) {
	if actual, expected := string(AppendFloat([]byte("x"), value)), "x"+strconv.FormatFloat(value, 'g', -1, 64); actual != expected {
		t.Fatalf("%b: got %s, expected %s", value, actual, expected)
	}
}

func TestAppendFloatEqualsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		// Random mantissas, short decimals, and short binary fractions, which cause ties.
		scale := math.Ldexp(1, random.IntN(32)-10)
		short := float64(random.Int64N(1<<random.IntN(54))) / math.Pow10(random.IntN(19))
		binary := math.Ldexp(float64(random.Int64N(1<<random.IntN(54))), -random.IntN(60))
		for _, value := range []float64{random.Float64() * scale, short, binary, scale, math.Float64frombits(random.Uint64())} {
			checkFloat(t, value)
			checkFloat(t, -math.Nextafter(value, 0))
			checkFloat(t, math.Nextafter(value, math.Inf(1)))
		}
	}
}

func FuzzAppendFloat(f *testing.F) {
	for _, value := range []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), 0.1, 3, 524287.99999999994, 1e6} {
		f.Add(value)
	}
	f.Fuzz(checkFloat)
}

func TestAppendIntEqualsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 100_000 {
		for _, value := range []int{i, -i, 1e8 - 50_000 + i, random.IntN(1e8)} {
			if actual := string(AppendInt([]byte("x"), value)); actual != "x"+strconv.Itoa(value) {
				t.Fatalf("got %s for %d", actual, value)
			}
		}
	}
}

func BenchmarkAppendFloat(b *testing.B) {
	values := make([]float64, 1<<14)
	for i := range values {
		values[i] = 3 + 12*rand.Float64()
	}
	buffer := make([]byte, 0, 64)
	b.Run("decimal", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			AppendFloat(buffer, values[i%len(values)])
		}
	})
	b.Run("strconv", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			strconv.AppendFloat(buffer, values[i%len(values)], 'g', -1, 64)
		}
	})
}
