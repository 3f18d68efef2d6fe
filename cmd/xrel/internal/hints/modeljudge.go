package hints

import (
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/judge"
)

// getModelJudgeArea has the hints for xrel judge.
func getModelJudgeArea() area {
	return area{hints: []hint{
		{cause: judge.ErrInvalidURL, text: "pass the server's --base-url, which usually ends in /v1", isUsage: true},
		{cause: judge.ErrNoModel, text: "pass --model NAME", isUsage: true},
		{cause: judge.ErrInvalidOption, isUsage: true},
		{cause: judge.ErrInvalidKey, text: "correct XREL_API_KEY"},
		{cause: judge.ErrPlainHTTP, text: "use https, unset XREL_API_KEY, or pass --allow-http on a network that you trust", isUsage: true},
		{cause: judge.ErrInvalidTemplate, text: "correct the file of --template; --show-template prints the built-in one"},
		{cause: judge.ErrUnreachable, text: "check --base-url and the server; the same command resumes"},
		{cause: judge.ErrUnauthorized, text: "set XREL_API_KEY to a key for this server"},
		{cause: judge.ErrNotFound, text: "check --model, and --base-url, which usually ends in /v1"},
		{cause: judge.ErrRedirect, text: "pass the final URL as --base-url"},
		{cause: judge.ErrQuota, text: "the same command resumes when the quota allows it"},
		{cause: judge.ErrRejected, text: "check --model, XREL_API_KEY and any --param, or try --omit logprobs,response_format,temperature,max_tokens"},
		{cause: judge.ErrParameterRejected, text: "use the earlier server, or judge as another assessor with --omit {}"},
		{cause: judge.ErrTokenBudget, text: "the same command continues with a new --token-budget; a lower --max-output-tokens reserves less"},
		{cause: campaign.ErrEmptyPool, text: "add some with xrel pool"},
		{cause: campaign.ErrNoDocuments, text: "pass --docs PATH or --index DIR", isUsage: true},
		{cause: campaign.ErrJudgeName, text: "pass another --assessor"},
		{cause: campaign.ErrItemsFailed, text: "--table failures lists them, and the same command retries them"},
		{cause: campaign.WarnRepliesTruncated, text: "Raise --max-output-tokens."},
		{cause: campaign.WarnPromptsTooLong, text: "Give the server a larger context; or lower --max-output-tokens."},
		{cause: campaign.WarnJudgeTimeouts, text: "Raise --timeout; or lower --concurrency."},
		{cause: campaign.WarnTextMissing, text: "Check --docs, and --id or --record.", unlessSet: "--index"},
	}}
}
