# echo DOMAIN=dice.example > .env
# docker compose up -d
services:
  shaizhong:
    build: .
    init: true
    restart: unless-stopped
    # Open requests get five seconds, and the last moves are then written.
    stop_grace_period: 20s
    environment:
      SHAIZHONG_PUBLIC_URL: "https://${DOMAIN:?set DOMAIN to the domain name of this server}"
      # Docker's own networks. The port is not published, so only Caddy can reach it.
      SHAIZHONG_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - tables:/data

  caddy:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    depends_on:
      - shaizhong
    environment:
      DOMAIN: "${DOMAIN}"
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  tables:
  certificates:
