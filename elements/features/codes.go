package features

import "github.com/xrel/xrel/internal/diag"

// ErrNoTopicID is the code of the error for the feature topic-value on a query without a TopicID.
const ErrNoTopicID diag.Code = "features-no-topic-id"
