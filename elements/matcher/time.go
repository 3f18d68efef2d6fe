package matcher

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/xrel/xrel/internal/lazyregexp"
)

const minutesADay = 24 * 60

// parseTime reads a time of day, a date with or without one, or a range of them.
func parseTime(text string) (v value, ok bool) {
	v, rest, ok := cutTime(text)
	if !ok || rest == "" {
		return v, ok
	}
	after, isRange := cutDash(rest)
	if !isRange {
		after, isRange = strings.CutPrefix(rest, "/")
	}
	end, rest, ok := cutTime(after)
	if !isRange || !ok || rest != "" || end.dated && !v.dated {
		return value{}, false
	}
	v.isDays = v.isDays && end.isDays
	if v.high[0] = end.high[0]; !end.dated {
		// It ends when the clock next shows that time.
		if v.high[0] += midnight(v.low[0]); v.high[0] < v.low[0] {
			v.high[0] += minutesADay
		}
	} else if v.zoned && end.zoned {
		v.high[0] += float64(v.zone - end.zone)
	}
	return v, true
}

// twelveHourRange matches a range whose end is an hour from 1 to 12 without a leading zero.
// The groups are the start's hour, the start's am or pm, and the end's.
var twelveHourRange = lazyregexp.New(`(?i)(?:^|[ T])(\d\d?)(?::\d\d){0,2} *([ap]m)? *(?:-|\.\.|–|—|to|/) *(?:[1-9]|1[0-2])(?::\d\d){0,2} *([ap]m)?$`)

var errMissingMeridiem = errors.New("is a range that may end in the afternoon or on the next day (add am or pm, or use two-digit hours from 00 to 23)")

// resolveMeridiem corrects the time v for a range on the twelve-hour clock that omits am or
// pm at one end. "2:00-5:00 pm" starts at 14:00, and "9:00-5:00" is ambiguous.
func resolveMeridiem(text string, v value) (value, error) {
	const halfDay = minutesADay / 2
	start, end := v.low[0]-midnight(v.low[0]), v.high[0]-midnight(v.low[0])
	hasMeridiem := text[len(text)-1]|0x20 == 'm'
	if end-start < halfDay || end < minutesADay && !hasMeridiem || v.isDays || v.zoned {
		return v, v.check()
	}
	match := twelveHourRange.FindStringSubmatch(text)
	switch {
	case match == nil || start >= halfDay+60:
	case match[3] == "" && end >= minutesADay:
		return v, errMissingMeridiem
	case match[3] != "" && match[2] == "" && match[1][0] != '0' && start < halfDay && end-start > halfDay:
		v.low[0] += halfDay
	}
	return v, v.check()
}

func midnight(minutes float64) float64 { return math.Floor(minutes/minutesADay) * minutesADay }

// cutTime cuts one time off the front. A date alone is the range of its day.
func cutTime(text string) (v value, rest string, ok bool) {
	v = value{kind: Time, dims: 1}
	if len(text) < len(time.DateOnly) || text[4] != '-' || skipDigits(text, 0) != 4 {
		v.low[0], rest, ok = cutClock(text)
		v.high = v.low
		return v, rest, ok
	}
	day, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	if err != nil {
		return v, text, false
	}
	v.dated, v.low[0], rest = true, float64(day.Unix()/60), text[len(time.DateOnly):]
	clock, after, hasClock := cutClock(strings.TrimLeft(rest, "T "))
	if !hasClock {
		v.high[0], v.isDays = v.low[0]+minutesADay, true
		return v, rest, true
	}
	v.low[0] += clock
	v.high = v.low
	// "2026-05-01 09:00-11:00" is a range, and not a time in a zone west of Greenwich.
	isFormal := rest[0] == 'T' || strings.Count(rest[:len(rest)-len(after)], ":") == 2
	if rest, v.zoned = strings.CutPrefix(after, "Z"); !v.zoned && after != "" && (after[0] == '+' || after[0] == '-' && isFormal) {
		for _, layout := range [...]string{"-07:00", "-0700"} {
			if t, err := time.Parse(layout, after[:min(len(after), len(layout))]); err == nil {
				if _, seconds := t.Zone(); max(seconds, -seconds) <= 14*3600 {
					v.zoned, v.zone, rest = true, int16(seconds/60), after[len(layout):]
				}
			}
		}
	}
	return v, rest, true
}

// cutClock cuts off 9:30, 09:30:15, 9:30 pm or 9pm.
func cutClock(text string) (minutes float64, rest string, ok bool) {
	end := skipDigits(text, 0)
	if end == 0 || end > 2 {
		return 0, text, false
	}
	hours := float64(text[end-1] - '0')
	if rest = text[end:]; end == 2 {
		hours += 10 * float64(text[0]-'0')
	}
	for _, perMinute := range [...]float64{1, 60} {
		if len(rest) < 3 || rest[0] != ':' || skipDigits(rest, 1) != 3 {
			break
		}
		part, after, _ := cutNumber(rest[1:])
		if part >= 60 {
			return 0, text, false
		}
		minutes, rest, ok = minutes+part/perMinute, after, true
	}
	if half := strings.TrimLeft(rest, " "); len(half) >= 2 && half[1]|0x20 == 'm' && (half[0]|0x20 == 'a' || half[0]|0x20 == 'p') && hours <= 12 {
		if hours, rest, ok = math.Mod(hours, 12), half[2:], true; half[0]|0x20 == 'p' {
			hours += 12
		}
	}
	minutes += 60 * hours
	return minutes, rest, ok && minutes <= minutesADay
}

// onClockOf returns what to add to the time v to have it on the clock of another. A
// time of day goes to the day that brings it nearest, so 00:10 is 20 minutes after 23:50.
func (v *value) onClockOf(other *value) float64 {
	switch {
	case !v.dated || !other.dated:
		return minutesADay * math.Floor((other.low[0]+other.high[0]-v.low[0]-v.high[0])/(2*minutesADay)+0.5)
	case v.zoned && other.zoned:
		return float64(other.zone - v.zone)
	}
	return 0
}

func (v *value) spellTime(minutes float64) string {
	t, layout := time.Unix(int64(math.Round(minutes*60))-60*int64(v.zone), 0).In(time.FixedZone("", 60*int(v.zone))), time.TimeOnly
	if v.zoned {
		layout = time.RFC3339
	} else if v.dated {
		layout = "2006-01-02T15:04:05"
	}
	return t.Format(layout)
}
