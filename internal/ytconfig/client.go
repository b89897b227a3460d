package ytconfig

import "github.com/sauropod-operator/sauropod/internal/component"

// clientConfig lets the yt command reach the masters without a proxy.
type clientConfig struct {
	AddressResolver addressResolver `yson:"address_resolver"`
	Logging         logging         `yson:"logging"`
	Driver          nativeDriver    `yson:"driver"`
}

type nativeDriver struct {
	connection
	driver
	APIVersion int `yson:"api_version"`
}

type driver struct {
	DefaultRPCProxyAddressType string `yson:"default_rpc_proxy_address_type,omitempty"`
}

func (g *Generator) driver() driver {
	if Features(g.spec).RPCProxyHavePublicAddress {
		return driver{DefaultRPCProxyAddressType: "public_rpc"}
	}
	return driver{}
}

func (g *Generator) client(component.Group) (any, error) {
	return clientConfig{
		AddressResolver: g.addressResolver(),
		Driver:          nativeDriver{connection: g.connectionOver(g.busTLS(nil)), driver: g.driver(), APIVersion: 4},
	}, nil
}
