package load

import "github.com/xrel/xrel/scales"

// ResolveMappings returns a mapping from a scale for each of targets, which are read as a
// [GradeMapping].Target with the options' Pick and encoding.
func (o Options) ResolveMappings(from *scales.Scale, targets []string) (mappings []scales.Mapping, err error) {
	for _, target := range targets {
		mapping, err := GradeMapping{Target: target, Pick: o.Mapping.Pick}.Resolve(from, o.Read.Encoding)
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, mapping)
	}
	return mappings, nil
}
